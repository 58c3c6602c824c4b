#pragma once

#include "core/episode/secrets.h"

#include <QWidget>

namespace es {

/// Asks for any of `names` that `secrets` lacks, and then calls `known` unless the user cancels.
void askForSecrets(QWidget *parent, const QStringList &names, const QString &target, Secrets &secrets,
                   std::function<void()> known);

} // namespace es
