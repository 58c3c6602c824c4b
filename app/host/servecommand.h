#pragma once

#include "commandline.h"

#include "core/base/durations.h"
#include "core/server/serveroptions.h"

namespace es::cli {

/// What envhost and `envctl serve` share.
struct ServeFlags
{
    void declare(CLI::App &command);

    std::string target = ".";
    std::string host = "127.0.0.1";
    int port = 8000;
    std::string maxSessions;
    double idleSeconds = toSeconds(limits::idleTime);
    std::string mode;
    std::vector<std::string> allowedOrigins;
    bool webInterface = false;
    bool healthCheck = false;
    /// Standard output then carries only "port N", "error TEXT" and a crash's report, for PluginRunner.
    bool reportsToStudio = false;
};

Result<ServerOptions> serverOptions(const ServeFlags &flags);

/// Being told to stop is a server's usual end, and only Ctrl+C gives another exit code than success.
void quitOnStopSignal(std::function<void(int exitCode)> quit);

/// Serves a target in this process until it is stopped, and returns the exit code.
int serveNative(const ServeFlags &flags);

} // namespace es::cli
