#pragma once

#include "hostedsession.h"

#include "core/server/mcphttp.h"

namespace es {

/// Lets standard MCP clients use a Python app over HTTP: OpenEnv's /mcp knows neither their handshake nor
/// their spelling. Each client gets a session that has been reset. Lives on the server's thread.
class HostedMcp
{
public:
    /// `identity` must outlive this object.
    HostedMcp(HostedPool &pool, const mcp::Identity &identity, QObject *home)
        : m_pool(pool), m_identity(identity), m_home(home)
    {
    }

    /// Takes a request for /mcp. Returns false if it is not a standard client's, and so is the app's to
    /// answer.
    bool handle(const HttpRequest &request, const Respond &respond);
    void closeIdle(std::chrono::milliseconds idleTime);

private:
    class Conversation;

    void ask(const HttpRequest &request, const mcp::Request &call, const Respond &respond);

    HostedPool &m_pool;
    const mcp::Identity &m_identity;
    QObject *const m_home;
    mcp::UnusedIds m_unusedIds;
    /// By the id that `initialize` handed out. Each removes itself when it ends.
    std::map<std::string, Conversation *> m_conversations;
};

} // namespace es
