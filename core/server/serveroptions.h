#pragma once

#include "core/base/json.h"
#include "core/base/limits.h"

#include <QHostAddress>
#include <QStringList>

namespace es {

inline constexpr const char *serverTokenVariable = "ENVSTUDIO_SERVER_TOKEN";

/// Returns the trimmed token, or fails if a header cannot carry it. Errors never quote the token.
Result<QString> checkServerToken(const QString &text);
/// The warning for a server that others can reach and that has no token.
QString noTokenWarning(int port);

struct ServerOptions
{
    QHostAddress address = QHostAddress::LocalHost;
    /// 0 takes any free port.
    quint16 port = 8000;
    /// Leaves out POST /reset, POST /step and GET /state.
    bool production = false;
    int maxSessions = limits::sessions;
    /// An idle session is closed after this time. Zero disables the timeout.
    std::chrono::milliseconds idleTime = limits::idleTime;
    /// The timeout for a request's head, and for a pause within a body or a WebSocket message.
    std::chrono::milliseconds requestHeadTime = limits::requestHeadTime;
    /// Web pages that may connect besides the server's own, such as "https://example.org", or "*".
    QStringList allowedOrigins = {};
    /// Serves the page /web.
    bool webInterface = false;
    /// If set, every route but /health and /ready requires this token.
    QString token = {};
    /// The maximum number of WebSocket threads, or 0 for one per core.
    int threads = 0;
    /// How long a program that is told to stop waits for its sessions.
    std::chrono::milliseconds drainTime = {};
    /// See Monitor::Log.
    std::function<void(Json)> log = {};
};

} // namespace es
