#include "servecommand.h"

#include "builtins.h"

#include "core/base/durations.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/server/server.h"

#include <QCoreApplication>
#include <QFile>
#include <QHostInfo>
#include <QNetworkProxy>
#include <QTcpSocket>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

QString flagOrVariable(const std::string &flag, const char *variable, const QString &fallback)
{
    const QString value = flag.empty() ? qEnvironmentVariable(variable).trimmed() : toQString(flag);
    return value.isEmpty() ? fallback : value;
}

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

Result<ServerOptions> serverOptions(const ServeFlags &flags)
{
    ServerOptions options;
    const QString host = toQString(flags.host);
    if (host != "localhost" && !options.address.setAddress(host)) {
        const QList<QHostAddress> addresses = QHostInfo::fromName(host).addresses();
        if (addresses.isEmpty())
            return fail(ErrorCode::Usage, compose("The host \"%1\" is not known.", host),
                        "Use 127.0.0.1 or 0.0.0.0.");
        options.address = addresses.first();
    }
    options.port = static_cast<quint16>(flags.port);
    options.idleTime = fromSeconds(flags.idleSeconds);

    const QString sessions =
        flagOrVariable(flags.maxSessions, "MAX_CONCURRENT_ENVS", toQString(limits::sessions));
    options.maxSessions = sessions.toInt();
    if (options.maxSessions < 1) {
        return fail(
            ErrorCode::Usage,
            compose("--max-sessions or MAX_CONCURRENT_ENVS should be 1 or more, not \"%1\".", sessions));
    }
    const QString mode = flagOrVariable(flags.mode, "OPENENV_MODE", "simulation").toLower();
    if (mode != "simulation" && mode != "production")
        return fail(ErrorCode::Usage,
                    compose("--mode or OPENENV_MODE should be simulation or production, not \"%1\".", mode));
    options.production = mode == "production";
    options.webInterface = flags.webInterface
                           || QStringList{"true", "1", "yes"}.contains(
                               qEnvironmentVariable("ENABLE_WEB_INTERFACE").trimmed().toLower());

    for (const std::string &origin : flags.allowedOrigins)
        options.allowedOrigins.append(toQString(origin));
    options.allowedOrigins += qEnvironmentVariable("SPACE_HOST").remove(' ').split(',', Qt::SkipEmptyParts);
    return options;
}

void quitOnStopSignal(std::function<void(int exitCode)> quit)
{
    platform::onStopSignal(qApp, [quit = std::move(quit)](platform::StopSignal signal) {
        quit(signal == platform::StopSignal::Interrupt ? Interrupted : Success);
    });
}

int serveNative(const ServeFlags &flags)
{
    const Result<ServerOptions> options = serverOptions(flags);
    if (!options)
        return report(options.error());
    if (flags.healthCheck)
        return checkHealth(*options);

    const int studio = flags.reportsToStudio ? platform::takeStandardOutput() : -1;
    if (flags.reportsToStudio)
        platform::reportCrashes(studio);
    quitOnStopSignal(QCoreApplication::exit);
    const BuiltIns known = builtIns();
    const Result<SharedEnvironment> environment =
        Target::parse(toQString(flags.target), namesOf(known)).and_then([&](const Target &target) {
            return loadNative(target, known);
        });
    const Result<std::unique_ptr<Server>> server = environment.and_then(
        [&](const SharedEnvironment &loaded) { return Server::start(loaded, *options); });
    if (QFile pipe; flags.reportsToStudio && pipe.open(studio, QIODevice::WriteOnly)) {
        pipe.write((server ? compose("port %1\n", (*server)->url().port())
                           : compose("error %1\n", server.error().message.simplified()))
                       .toUtf8());
    } else if (server) {
        printProgress(compose("Serving %1 at %2", (*environment)->name(), (*server)->url().toString()));
    }
    return server                  ? QCoreApplication::exec()
           : flags.reportsToStudio ? FailedOperation
                                   : report(server.error());
}

void ServeFlags::declare(CLI::App &command)
{
    constexpr double longestIdleSeconds = 2'000'000;
    command
        .add_option("TARGET", target,
                    command.get_parent() ? "A built-in, project, level file or plugin"
                                         : "A built-in, project without code, level file or plugin")
        ->capture_default_str();
    command.add_option("--host", host, "The address to listen on")->capture_default_str();
    command.add_option("-p,--port", port, "The port; 0 takes a free one")
        ->check(CLI::Range(0, 65535))
        ->capture_default_str();
    command
        .add_option("--max-sessions", maxSessions, "Sessions at once; MAX_CONCURRENT_ENVS or 4096 by default")
        ->type_name("INT");
    command.add_option("--idle-timeout", idleSeconds, "Seconds of silence that end a session; 0 for never")
        ->check(CLI::Range(0.0, longestIdleSeconds).description(""))
        ->capture_default_str();
    command.add_option("--mode", mode, "simulation, or production without /reset, /step and /state");
    command.add_option("--allow-origin", allowedOrigins, "A web page's origin that may connect; repeatable")
        ->allow_extra_args(false);
    command.add_flag("--interface", webInterface, "Serve the page /web, as ENABLE_WEB_INTERFACE=true does");
    command.add_flag("--health-check", healthCheck,
                     "Serve nothing; exit 0 if a server on the port is healthy");
}

} // namespace es::cli
