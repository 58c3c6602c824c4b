#include "launcher.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"

#include <QDir>

namespace es {

Result<QString> Launcher::unpack()
{
    const QDir source(":/launcher");
    QMap<QString, QByteArray> files;
    for (const QString &name : filesBelow(source.path()))
        files.insert(name, readFile(source.filePath(name)).value_or(QByteArray()));
    const QDir folder(cacheFolder("launcher/" + shortHash(files.values().join())));
    for (auto file = files.cbegin(); file != files.cend(); ++file) {
        const QString path = folder.filePath(file.key());
        if (Result<> written = readFile(path) == *file ? Result<>() : writeFile(path, *file); !written)
            return Failure(written.error());
    }
    return folder.path();
}

Problem Launcher::readProblem(const Json &reported)
{
    Problem problem{{ErrorCode::Failed, textOf(member(reported, "message"))},
                    textOf(member(reported, "traceback"))};
    if (const QString file = textOf(member(reported, "file")); !file.isEmpty())
        problem.error.place = compose("%1:%2", file, reported.value("line", 1));
    return problem;
}

Launcher::Launcher(const Command &command, const Json &settings, QObject *parent)
    : ChildProcess(command, parent, Lifetime::UntilInputCloses)
{
    passErrorsThrough();
    connect(this, &ChildProcess::lineRead, this, [this](const QString &line) {
        // A sitecustomize or a wrapper script may print before the launcher has taken the channel over.
        if (const Result<Json> event = parseJson(line); event && hasMember(*event, "event"))
            emit reported(*event);
        else
            emit errorsRead(line.toUtf8() + '\n');
    });
    order(settings);
}

void Launcher::order(const Json &order)
{
    write(QByteArray::fromStdString(dumpJson(order) + '\n'));
}

} // namespace es
