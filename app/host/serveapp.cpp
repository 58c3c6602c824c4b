#include "serveapp.h"

#include "servecommand.h"

#include "core/apphost/launcher.h"
#include "core/base/text.h"

#include <QCoreApplication>
#include <QDir>

namespace es::cli {
namespace {

void printOutputOf(Launcher &launcher)
{
    QObject::connect(
        &launcher, &ChildProcess::errorsRead, [unfinished = QByteArray()](const QByteArray &bytes) mutable {
            QByteArrayList lines = (unfinished + bytes).split('\n');
            unfinished = lines.last().size() < limits::requestHeadBytes ? lines.takeLast() : QByteArray();
            for (const QByteArray &line : std::as_const(lines))
                printProgress(printedLine(line));
        });
}

} // namespace

int serveApp(const QString &app, const QString &launcherFolder, const ServeFlags &flags,
             const ServerOptions &options)
{
    const Result<std::optional<int>> workers = flags.chosenWorkers();
    if (!workers)
        return report(workers.error());
    const QString name = app.section(':', 0, 0).section('.', 0, 0);
    // The container's variables are all meant for the app.
    Launcher launcher(
        {.program = "python3", .arguments = {"-u", launcherFolder}, .credentials = InheritedCredentials::All},
        {.workers = workers->value_or(1), .revives = true}, {{{name.toStdString(), {}}}, options}, nullptr);
    printOutputOf(launcher);

    std::optional<int> exitCode;
    const auto finish = [&](int code) {
        exitCode = exitCode.value_or(code);
        launcher.close();
    };
    QObject::connect(&launcher, &Launcher::refused, [&](const Error &error) { finish(report(error)); });
    QObject::connect(&launcher, &Launcher::reported, [&](const Json &event) {
        const Json &problem = member(event, "problem");
        if (member(event, "event") == "failed") {
            printProgress(textOf(member(problem, "traceback")).trimmed());
            finish(report({ErrorCode::Failed, textOf(member(problem, "message"))}));
        } else if (member(event, "event") == "ready") {
            if (const QString obstacle = Launcher::obstacleIn(event); !obstacle.isEmpty())
                printProgress(obstacle);
            announceServing(name, launcher.server()->url(), options);
        }
    });
    QObject::connect(&launcher, &ChildProcess::finished, [&](const ProcessExit &exit) {
        QCoreApplication::exit(
            exitCode
                ? *exitCode
                : report({ErrorCode::Failed, ("Python has stopped. " + exit.errors.join(' ')).trimmed()}));
    });
    quitOnStopSignal(
        [&](const std::function<void()> &drained) {
            launcher.server() ? drainServer(*launcher.server(), options.drainTime, drained) : drained();
        },
        finish);
    const std::string root = QDir::currentPath().toStdString();
    launcher.order({{"do", "start"},
                    {"id", 1},
                    {"root", root},
                    {"paths", Json::array({root})},
                    {"targets", Json::array({app.toStdString()})}});
    return QCoreApplication::exec();
}

} // namespace es::cli
