#pragma once

#include "serveflags.h"

#include "core/server/server.h"

namespace es::cli {

/// Says where it is served, and warns if that is open to other machines without a token.
void announceServing(const QString &name, const QUrl &url, const ServerOptions &options);

/// Being told to stop is a server's usual end, and only Ctrl+C gives another exit code than success.
/// SIGTERM calls `drain`, which is to call its argument when the sessions have had their time. Ctrl+C does
/// not wait for that.
void quitOnStopSignal(std::function<void(std::function<void()> drained)> drain,
                      std::function<void(int exitCode)> quit);

/// Runs the event loop until a signal has stopped `server`, and returns the exit code.
int serveUntilStopped(Server &server, const ServerOptions &options);

/// Serves a target in this process until it is stopped, and returns the exit code.
int serveNative(const ServeFlags &flags, const ServerOptions &options);

} // namespace es::cli
