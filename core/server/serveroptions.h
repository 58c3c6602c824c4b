#pragma once

#include "core/base/json.h"
#include "core/base/limits.h"

#include <QHostAddress>
#include <QStringList>

namespace es {

inline constexpr const char *serverTokenVariable = "ENVSTUDIO_SERVER_TOKEN";

/// Trims it, and fails unless a header can carry it. Errors never quote it.
Result<QString> checkServerToken(const QString &text);
/// For a server that others can reach.
QString noTokenWarning(int port);

struct ServerOptions
{
    QHostAddress address = QHostAddress::LocalHost;
    /// 0 takes any free port.
    quint16 port = 8000;
    /// Leaves out POST /reset, POST /step and GET /state.
    bool production = false;
    int maxSessions = limits::sessions;
    /// Zero never frees a silent session.
    std::chrono::milliseconds idleTime = limits::idleTime;
    /// Also for a pause in a body or in a WebSocket's message.
    std::chrono::milliseconds requestHeadTime = limits::requestHeadTime;
    /// Web pages that may connect besides the server's own, such as "https://example.org", or "*".
    QStringList allowedOrigins = {};
    /// Serves the page /web.
    bool webInterface = false;
    /// If set, every route but /health and /ready needs it.
    QString token = {};
    /// The most threads for WebSockets; 0 for one a core.
    int threads = 0;
    /// How long a program that is told to stop waits for its sessions.
    std::chrono::milliseconds drainTime = {};
    /// See Monitor::Log.
    std::function<void(Json)> log = {};
};

} // namespace es
