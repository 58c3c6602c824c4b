#pragma once

#include "runheader.h"

#include "core/project/nativeloader.h"

namespace es {

/// Empty unless the target is a grid whose level we have.
QString levelTextOf(const Target &target, const BuiltIns &builtIns);
std::optional<grid::Level> levelIn(const QString &text);

/// Covers a level's rules, or else what the environment says of itself and `variables`. The code behind a
/// URL, an image or a Space is out of sight.
QString fingerprintOf(const Target &target, const RunHeader &header, const Variables &variables);

/// Of a project's code or openapp.yaml, by paths within it.
FileMarks sourceMarksOf(const Target &target);
/// Of a recording, or of the code and weights that a program's command names, by absolute paths.
FileMarks policyMarksOf(const PolicySettings &policy);

/// Those in both. A file that is new or gone matters only through one that has changed.
QStringList changedFiles(const FileMarks &before, const FileMarks &after);

/// A sentence, or nothing if the two were played on the same environment.
QString environmentChange(const RunHeader &before, const RunHeader &after);

} // namespace es
