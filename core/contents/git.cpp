#include "git.h"

#include "core/base/childprocess.h"

#include <QFile>

namespace es {

QStringList askGit(const QString &folder, const QStringList &arguments)
{
    // In CI a checkout often belongs to another user. Any command that reads the index would start the
    // program that the repository names in core.fsmonitor.
    const QStringList settings{"-c", "safe.directory=*",    "-c", "protocol.allow=never",
                               "-c", "core.fsmonitor=false"};
    Command command{"git", settings + arguments, {}, folder};
    command.variables.insert("GIT_NO_LAZY_FETCH", "1");
    return QFile::decodeName(outputOf(command).value_or(QByteArray())).split('\n', Qt::SkipEmptyParts);
}

} // namespace es
