#include "serveflags.h"

#include "serverlog.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/project/project.h"

#include <QHostInfo>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

QString flagOrVariable(const std::string &flag, const char *variable, const QString &fallback)
{
    const QString value = flag.empty() ? qEnvironmentVariable(variable).trimmed() : toQString(flag);
    return value.isEmpty() ? fallback : value;
}

} // namespace

void ServerTokenFlags::declare(CLI::App &command)
{
    CLI::Option *given = command.add_option(
        "--token", token,
        "Admit only clients with this bearer token; ENVSTUDIO_SERVER_TOKEN keeps it off the command line");
    command.add_option("--token-file", file, "Read that token from a file")
        ->type_name("PATH")
        ->excludes(given);
}

Result<QString> ServerTokenFlags::read(bool isFromStudio) const
{
    const bool isNamed =
        token || !file.empty() || (qEnvironmentVariableIsSet(serverTokenVariable) && !isFromStudio);
    const QString inherited = qEnvironmentVariable(serverTokenVariable);
    qunsetenv(serverTokenVariable);
    const Result<QString> text =
        file.empty() ? Result<QString>(token ? toQString(*token) : inherited) : readText(toQString(file));
    // As from a shell variable that is not set. Going on would leave the server open.
    if (text && text->trimmed().isEmpty() && isNamed)
        return fail(ErrorCode::Usage, "The token is empty.",
                    compose("Make one with \"openssl rand -hex 24\", or unset %1 to go without.",
                            serverTokenVariable),
                    toQString(file));
    return text.and_then(checkServerToken);
}

void ServeFlags::declare(CLI::App &command)
{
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
        ->check(numberFrom(0.0, limits::longestSeconds))
        ->capture_default_str();
    command
        .add_option("--drain-timeout", drainSeconds,
                    "Seconds that open sessions get after SIGTERM; ENVSTUDIO_DRAIN_TIMEOUT or 25 by default")
        ->type_name("FLOAT");
    token.declare(command);
    command.add_option("--log-format", logFormat,
                       "text, or json with every session and error; or ENVSTUDIO_LOG_FORMAT");
    command.add_option("--threads", threads, "The most threads for WebSockets; by default one a core")
        ->check(CLI::Range(0, 1024).description(""));
    command
        .add_option("--workers", workers,
                    "A Python project's worker processes, or auto for one a core; or ENVSTUDIO_WORKERS")
        ->type_name("INT");
    command.add_option("--mode", mode, "production has no /reset, /step and /state")
        ->type_name("{simulation,production}");
    command.add_option("--allow-origin", allowedOrigins, "A web page's origin that may connect; repeatable")
        ->allow_extra_args(false);
    command.add_flag("--interface", webInterface, "Serve the page /web, as ENABLE_WEB_INTERFACE=true does");
    command.add_flag("--health-check", healthCheck,
                     "Serve nothing; exit 0 if a server on the port is healthy");
}

Result<std::optional<int>> ServeFlags::chosenWorkers() const
{
    const QString text = flagOrVariable(workers, "ENVSTUDIO_WORKERS", {}).toLower();
    if (text.isEmpty())
        return std::nullopt;
    return workerCount(text).map([](int count) { return std::optional(count); });
}

Result<ServerOptions> ServeFlags::options() const
{
    ServerOptions options;
    const QString format = flagOrVariable(logFormat, "ENVSTUDIO_LOG_FORMAT", "text").toLower();
    if (format != "text" && format != "json")
        return fail(
            ErrorCode::Usage,
            compose("--log-format or ENVSTUDIO_LOG_FORMAT should be text or json, not \"%1\".", format));
    if (format == "json") {
        logAsJson();
        options.log = logFromAnyThread;
    }

    const QString hostName = toQString(host);
    if (hostName != "localhost" && !options.address.setAddress(hostName)) {
        const QList<QHostAddress> addresses = QHostInfo::fromName(hostName).addresses();
        if (addresses.isEmpty())
            return fail(ErrorCode::Usage, compose("The host \"%1\" is not known.", host),
                        "Use 127.0.0.1 or 0.0.0.0.");
        options.address = addresses.first();
    }
    options.port = static_cast<quint16>(port);
    options.idleTime = fromSeconds(idleSeconds);
    options.threads = threads;

    const QString drain =
        flagOrVariable(drainSeconds, "ENVSTUDIO_DRAIN_TIMEOUT", toQString(toSeconds(limits::drainTime)));
    bool isNumber = false;
    if (const double seconds = drain.toDouble(&isNumber);
        isNumber && seconds >= 0 && seconds <= limits::longestSeconds)
        options.drainTime = fromSeconds(seconds);
    else
        return fail(
            ErrorCode::Usage,
            compose("--drain-timeout or ENVSTUDIO_DRAIN_TIMEOUT should be seconds from 0 to %1, not \"%2\".",
                    static_cast<qint64>(limits::longestSeconds), drain));

    const QString sessions = flagOrVariable(maxSessions, "MAX_CONCURRENT_ENVS", toQString(limits::sessions));
    options.maxSessions = sessions.toInt();
    if (options.maxSessions < 1) {
        return fail(
            ErrorCode::Usage,
            compose("--max-sessions or MAX_CONCURRENT_ENVS should be 1 or more, not \"%1\".", sessions));
    }
    const QString modeName = flagOrVariable(mode, "OPENENV_MODE", "simulation").toLower();
    if (modeName != "simulation" && modeName != "production")
        return fail(
            ErrorCode::Usage,
            compose("--mode or OPENENV_MODE should be simulation or production, not \"%1\".", modeName));
    options.production = modeName == "production";
    options.webInterface = webInterface
                           || QStringList{"true", "1", "yes"}.contains(
                               qEnvironmentVariable("ENABLE_WEB_INTERFACE").trimmed().toLower());

    for (const std::string &origin : allowedOrigins)
        options.allowedOrigins.append(toQString(origin));
    options.allowedOrigins += qEnvironmentVariable("SPACE_HOST").remove(' ').split(',', Qt::SkipEmptyParts);
    ES_ASSIGN_OR_RETURN(options.token, token.read(reportsToStudio));
    return options;
}

} // namespace es::cli
