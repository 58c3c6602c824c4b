#pragma once

#include <QString>

namespace es {

/// The path of envstudio, envctl or envhost in this installation.
QString ownProgram(const QString &name);
/// The folder that has those three.
QString ownProgramsFolder();
/// A path below this installation's share/envstudio. Not every installation has every file.
QString ownData(const QString &path);

} // namespace es
