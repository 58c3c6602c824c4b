#pragma once

#include "core/episode/secrets.h"

#include <QWidget>

namespace es {

/// Calls `known` once `secrets` has every one of `names`: at once, or after asking. Not if the user cancels.
void askForSecrets(QWidget *parent, const QStringList &names, const QString &target, Secrets &secrets,
                   std::function<void()> known);

} // namespace es
