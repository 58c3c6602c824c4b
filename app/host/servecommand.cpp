#include "servecommand.h"

#include "builtins.h"

#include "core/base/durations.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/server/server.h"

#include <QCoreApplication>
#include <QHostInfo>
#include <QNetworkProxy>
#include <QTcpSocket>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct ServeFlags
{
    std::string target = ".";
    std::string host = "127.0.0.1";
    int port = 8000;
    std::string maxSessions;
    double idleSeconds = toSeconds(limits::idleTime);
    std::string mode;
    std::vector<std::string> allowedOrigins;
    bool healthCheck = false;
};

QString flagOrVariable(const std::string &flag, const char *variable, const QString &fallback)
{
    const QString value = flag.empty() ? qEnvironmentVariable(variable).trimmed() : toQString(flag);
    return value.isEmpty() ? fallback : value;
}

Result<ServerOptions> toOptions(const ServeFlags &flags)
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

    for (const std::string &origin : flags.allowedOrigins)
        options.allowedOrigins.append(toQString(origin));
    options.allowedOrigins += qEnvironmentVariable("SPACE_HOST").remove(' ').split(',', Qt::SkipEmptyParts);
    return options;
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

int serve(const ServeFlags &flags)
{
    const Result<ServerOptions> options = toOptions(flags);
    if (!options)
        return report(options.error());
    if (flags.healthCheck)
        return checkHealth(*options);

    platform::onStopSignal(qApp, [](platform::StopSignal signal) {
        QCoreApplication::exit(signal == platform::StopSignal::Interrupt ? Interrupted : Success);
    });
    const BuiltIns known = builtIns();
    const Result<SharedEnvironment> environment =
        Target::parse(toQString(flags.target), namesOf(known)).and_then([&](const Target &target) {
            return loadNative(target, known);
        });
    if (!environment)
        return report(environment.error());
    const Result<std::unique_ptr<Server>> server = Server::start(*environment, *options);
    if (!server)
        return report(server.error());
    printProgress(compose("Serving %1 at %2", (*environment)->name(), (*server)->url().toString()));
    return QCoreApplication::exec();
}

} // namespace

void declareServe(CLI::App &command, Action &action)
{
    constexpr double longestIdleSeconds = 2'000'000;
    const auto flags = std::make_shared<ServeFlags>();
    command.add_option("TARGET", flags->target, "A built-in, grid project, level file or plugin")
        ->capture_default_str();
    command.add_option("--host", flags->host, "The address to listen on")->capture_default_str();
    command.add_option("-p,--port", flags->port, "The port; 0 takes a free one")
        ->check(CLI::Range(0, 65535))
        ->capture_default_str();
    command
        .add_option("--max-sessions", flags->maxSessions,
                    "Sessions at once; MAX_CONCURRENT_ENVS or 4096 by default")
        ->type_name("INT");
    command
        .add_option("--idle-timeout", flags->idleSeconds,
                    "Seconds of silence that end a session; 0 for never")
        ->check(CLI::Range(0.0, longestIdleSeconds).description(""))
        ->capture_default_str();
    command.add_option("--mode", flags->mode, "simulation, or production without /reset, /step and /state");
    command
        .add_option("--allow-origin", flags->allowedOrigins,
                    "A web page's origin that may connect; repeatable")
        ->allow_extra_args(false);
    command.add_flag("--health-check", flags->healthCheck,
                     "Serve nothing; exit 0 if a server on the port is healthy");
    command.footer("Example: " + std::string(command.get_parent() ? "envctl serve" : "envhost")
                   + " grid_world --port 8000");
    command.callback([flags, &action] { action = [flags] { return serve(*flags); }; });
}

} // namespace es::cli
