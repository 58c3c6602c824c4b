#pragma once

#include "commandline.h"

#include "core/base/durations.h"
#include "core/server/serveroptions.h"

namespace es::cli {

/// Reads the token from --token, --token-file or the variable, which it unsets so that no child inherits it.
struct ServerTokenFlags
{
    void declare(CLI::App &command);
    /// Returns an empty string if no token was given. An empty variable is an error unless `isFromStudio`.
    Result<QString> read(bool isFromStudio = false) const;

    std::optional<std::string> token;
    std::string file;
};

/// What envhost and `envctl serve` share.
struct ServeFlags
{
    void declare(CLI::App &command);
    /// Also switches the program's log to JSON, if that is asked for.
    Result<ServerOptions> options() const;
    /// Unset unless --workers or its variable is given.
    Result<std::optional<int>> chosenWorkers() const;

    std::string target = ".";
    std::string host = "127.0.0.1";
    int port = 8000;
    std::string maxSessions;
    double idleSeconds = toSeconds(limits::idleTime);
    std::string drainSeconds;
    std::string mode;
    std::string logFormat;
    int threads = 0;
    std::string workers;
    ServerTokenFlags token;
    std::vector<std::string> allowedOrigins;
    bool webInterface = false;
    bool healthCheck = false;
    /// Standard output then carries only "process N", "port N", "error TEXT" and a crash's report, for
    /// EnvhostReport.
    bool reportsToStudio = false;
};

} // namespace es::cli
