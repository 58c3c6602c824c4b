#pragma once

#include "agentplay.h"
#include "agenttools.h"

#include "core/server/mcp.h"

#include <deque>

namespace es {

/// An MCP server whose tools are the operations. Calls are carried out one after another, and all but `reset`
/// and `step` by envctl in a process of its own.
class AgentServer : public QObject
{
    Q_OBJECT

public:
    explicit AgentServer(AgentGuard guard) : m_guard(std::move(guard)) {}

    /// Takes one JSON-RPC message.
    void receive(const QByteArray &line);
    bool isBusy() const { return !m_calls.empty(); }

signals:
    void sent(const es::Json &message);

private:
    void cancel(const Json &id);
    void callNext();
    void finishCall(const Result<Json> &result);
    Task<Json> call(Json parameters);
    Task<Json> runCommand(const AgentTool *tool, FieldValues given, Json progressToken);

    const AgentGuard m_guard;
    const std::vector<AgentTool> m_tools = agentTools(m_guard);
    AgentPlay m_play;
    /// The first is under way.
    std::deque<mcp::Request> m_calls;
    TaskSlot m_calling{this};
};

} // namespace es
