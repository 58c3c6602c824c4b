#include "installation.h"

#include <QCoreApplication>
#include <QDir>

namespace es {

QString ownProgram(const QString &name)
{
    return ownProgramsFolder() + '/' + name;
}

QString ownProgramsFolder()
{
    // The portable programs are in libexec, and must be started through their launchers.
    const QString folder = QCoreApplication::applicationDirPath();
    return folder.endsWith("/libexec") ? QDir::cleanPath(folder + "/../bin") : folder;
}

QString ownData(const QString &path)
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/envstudio/" + path);
}

} // namespace es
