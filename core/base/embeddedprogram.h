#pragma once

#include "result.h"

namespace es {

/// Unpacks a Python program from our resources into the cache if needed, and returns the folder to run.
Result<QString> unpackProgram(const QString &program);

/// Brings `folder` up to date with the resource folder `source`. Each `placeholder` becomes `value`.
Result<> unpackTemplate(const QString &source, const QString &folder, const QByteArray &placeholder,
                        const QByteArray &value);

} // namespace es
