#include "launcher.h"

#include "core/base/embeddedprogram.h"
#include "privatecopy.h"

#include "core/base/text.h"

namespace es {

Result<QString> Launcher::unpack()
{
    return unpackProgram("launcher");
}

Problem Launcher::readProblem(const Json &reported, const PrivateCopy *copy)
{
    const auto text = [&](const char *name) {
        const QString written = textOf(member(reported, name));
        return copy ? copy->withRealPaths(written) : written;
    };
    Problem problem{{ErrorCode::Failed, text("message")}, text("traceback")};
    if (const QString file = text("file"); !file.isEmpty())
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
