#pragma once

#include "core/client/request.h"
#include "core/project/nativeloader.h"

namespace es {

/// Empty unless the target is a grid whose level we have.
QString levelTextOf(const Target &target, const BuiltIns &builtIns);
std::optional<grid::Level> levelIn(const QString &text);

/// Empty unless it is a project.
QString sourceFingerprintOf(const Target &target);

/// Covers what the environment says of itself, its level or source files, and `variables`. The code behind a
/// URL, an image or a Space is out of sight.
QString fingerprintOf(const Target &target, const Description &description, const Json &tools,
                      const QString &level, const Variables &variables);

} // namespace es
