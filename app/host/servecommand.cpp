#include "servecommand.h"

#include "builtins.h"
#include "serverlog.h"

#include "core/base/durations.h"
#include "core/base/platform.h"
#include "core/base/text.h"

#include <QCoreApplication>
#include <QFile>
#include <QNetworkProxy>
#include <QTcpSocket>

namespace es::cli {
namespace {

/// For an image's HEALTHCHECK, which then needs no curl.
int checkHealth(const ServerOptions &options)
{
    constexpr int waitMilliseconds = 3000;
    QTcpSocket socket;
    socket.setProxy(QNetworkProxy::NoProxy);
    socket.connectToHost(options.address, options.port);
    socket.write("GET /health HTTP/1.0\r\n\r\n");
    QByteArray reply;
    while (socket.waitForReadyRead(waitMilliseconds) && reply.size() < limits::requestHeadBytes)
        reply += socket.readAll();
    if (reply.startsWith("HTTP/1.1 200"))
        return Success;
    return report({ErrorCode::Failed, compose("No healthy server answers on port %1.", options.port)});
}

} // namespace

void announceServing(const QString &name, const QUrl &url, const ServerOptions &options)
{
    logEvent("info", "serving", compose("Serving %1 at %2", name, url.toString()),
             {{"url", url.toString().toStdString()}});
    if (!options.address.isLoopback() && options.token.isEmpty())
        logEvent("warning", "no_token", noTokenWarning(url.port()));
}

void quitOnStopSignal(std::function<void(std::function<void()>)> drain, std::function<void(int)> quit)
{
    platform::onStopSignal(qApp, [drain = std::move(drain), quit = std::move(quit),
                                  isDraining = false](platform::StopSignal signal) mutable {
        if (signal == platform::StopSignal::Interrupt)
            quit(Interrupted);
        else if (!std::exchange(isDraining, true))
            drain([quit] { quit(Success); });
    });
}

void drainServer(Server &server, std::chrono::milliseconds limit, const std::function<void()> &drained)
{
    if (const int open = server.sessionCount(); open > 0 && limit.count() > 0) {
        logEvent("info", "stopping",
                 compose("Stopping. Waiting up to %1 s for %2; SIGINT stops now.", toSeconds(limit),
                         counted(open, "session")),
                 {{"sessions", open}});
    }
    server.drain(limit, [drained, limit](int unfinished) {
        if (unfinished > 0 && limit.count() > 0) {
            logEvent("warning", "sessions_cut",
                     compose("The time is up for %1.", counted(unfinished, "session")),
                     {{"sessions", unfinished}});
        }
        drained();
    });
}

int serveUntilStopped(Server &server, const ServerOptions &options)
{
    quitOnStopSignal(std::bind_front(drainServer, std::ref(server), options.drainTime),
                     QCoreApplication::exit);
    return QCoreApplication::exec();
}

int serveNative(const ServeFlags &flags, const ServerOptions &options)
{
    if (flags.healthCheck)
        return checkHealth(options);

    const int studio = flags.reportsToStudio ? platform::takeStandardOutput() : -1;
    if (flags.reportsToStudio)
        platform::reportCrashes(studio);
    platform::holdStopSignals();
    const BuiltIns known = builtIns();
    const Result<SharedEnvironment> environment =
        Target::parse(toQString(flags.target), namesOf(known)).and_then([&](const Target &target) {
            return loadNative(target, known);
        });
    const Result<std::unique_ptr<Server>> server =
        environment.and_then([&](const SharedEnvironment &loaded) { return Server::start(loaded, options); });
    if (QFile pipe; flags.reportsToStudio && pipe.open(studio, QIODevice::WriteOnly)) {
        pipe.write((server ? compose("process %1\nport %2\n", QCoreApplication::applicationPid(),
                                     (*server)->url().port())
                           : compose("error %1\n", server.error().message.simplified()))
                       .toUtf8());
    } else if (server) {
        announceServing(toQString((*environment)->name()), (*server)->url(), options);
    }
    return server                  ? serveUntilStopped(**server, options)
           : flags.reportsToStudio ? FailedOperation
                                   : report(server.error());
}

} // namespace es::cli
