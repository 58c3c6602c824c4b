#pragma once

#include "core/base/task.h"

#include <QObject>

/// The system's keychain. Each callback is dropped with its `context`.
namespace es::keychain {

/// Gives an empty text if there is no such entry, or no keychain, or it stays locked: not every keychain
/// tells these apart.
void read(const QString &key, QObject *context, std::function<void(const QString &)> done);

Task<QString> read(QString key);

/// An empty text removes the entry, if there is one. The error's hint is the keychain's own reason.
void write(const QString &key, const QString &text, QObject *context, Callback<> done);

} // namespace es::keychain
