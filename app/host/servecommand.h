#pragma once

#include "serveflags.h"

#include "core/server/server.h"

namespace es::cli {

/// Prints the server's URL, and warns if other machines can reach it without a token.
void announceServing(const QString &name, const QUrl &url, const ServerOptions &options);

/// A stop signal is a server's normal end, so only Ctrl+C gives a non-zero exit code. SIGTERM calls `drain`,
/// which must call its argument once the sessions have had time to finish. Ctrl+C does not wait for that.
void quitOnStopSignal(std::function<void(std::function<void()> drained)> drain,
                      std::function<void(int exitCode)> quit);

/// Server::drain(), with what it waits for in the log.
void drainServer(Server &server, std::chrono::milliseconds limit, const std::function<void()> &drained);

/// Runs the event loop until a signal has stopped `server`, and returns the exit code.
int serveUntilStopped(Server &server, const ServerOptions &options);

/// Serves a target in this process until it is stopped, and returns the exit code.
int serveNative(const ServeFlags &flags, const ServerOptions &options);

} // namespace es::cli
