#pragma once

#include "core/base/limits.h"

#include <QHostAddress>
#include <QStringList>

namespace es {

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
    std::chrono::milliseconds requestHeadTime = limits::requestHeadTime;
    /// Web pages that may connect besides the server's own, such as "https://example.org", or "*".
    QStringList allowedOrigins = {};
    /// Serves the page /web.
    bool webInterface = false;
};

} // namespace es
