#include "commands.h"
#include "terminal.h"

#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/operations/init.h"

#include <QCoreApplication>
#include <QFileInfo>

namespace es::cli {
namespace {

/// A project works without its lock file, so a failure is only a warning.
int lockVersions(const Command &command)
{
    printProgress("Locking its packages' versions with uv…");
    ChildProcess uv(command, nullptr);
    QObject::connect(&uv, &ChildProcess::finished, [](const ProcessExit &exit) {
        if (!exit.succeeded())
            printProgress(compose("warning: There is no uv.lock; run \"uv lock\" later. uv said: %1",
                                  exit.errors.value(0)));
        QCoreApplication::exit(Success);
    });
    platform::onStopSignal(&uv, [](platform::StopSignal) { QCoreApplication::exit(Interrupted); });
    return QCoreApplication::exec();
}

int init(const InitRequest &request)
{
    const Result<NewProject> project = request.newProject();
    const Result<QString> folder = project.and_then(&NewProject::create);
    if (!folder)
        return report(folder.error());
    printResult(*folder);
    for (const QString &note : project->tasks ? project->tasks->notes : QStringList())
        printProgress(note);
    const std::optional<Command> lock = request.skipsLock ? std::nullopt : project->lockCommand();
    const int code = lock ? lockVersions(*lock) : Success;
    if (!lock && !request.skipsLock && QFileInfo::exists(*folder + "/pyproject.toml"))
        printProgress("warning: There is no uv.lock, because uv is not installed.");
    printProgress(compose("Play and edit it with: envstudio %1", shellQuoted(*folder)));
    return code;
}

} // namespace

void declareInit(CLI::App &command, Action &action)
{
    const auto request = std::make_shared<InitRequest>();
    declareVerb(command, action, fieldsOf(*request), "init my_game", [request] { return init(*request); });
}

} // namespace es::cli
