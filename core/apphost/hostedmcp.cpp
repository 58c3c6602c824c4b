#include "hostedmcp.h"

#include "core/server/toolrefusal.h"

namespace es {
namespace {

/// Renames the members that OpenEnv spells as Python does, and drops the nulls that MCP's clients refuse.
Json inStandardSpelling(const Json &object)
{
    static const std::map<std::string, std::string> names{{"input_schema", "inputSchema"},
                                                          {"structured_content", "structuredContent"},
                                                          {"is_error", "isError"},
                                                          {"meta", "_meta"}};
    Json renamed = Json::object();
    for (const auto &[name, value] : membersOf(object)) {
        if (!value.is_null())
            renamed[names.contains(name) ? names.at(name) : name] = value;
    }
    return renamed;
}

Json withStandardItems(Json result, const char *list)
{
    for (Json &item : result[list])
        item = inStandardSpelling(item);
    return result;
}

Json standardToolResponse(const mcp::Request &call, const Json &answer)
{
    // An environment without FastMCP answers with its whole observation.
    const Json &given = member(answer, "result");
    const bool isObservation = hasMember(given, "tool_name");
    const Json &error = member(isObservation ? given : answer, "error");
    if (const std::string message = stringOf(member(error, "message")); !error.is_null()) {
        const bool isUnknown = refusalOfToolCall(error) == ToolRefusal::UnknownTool
                               || member(error, "code") == mcp::InvalidParams;
        return isUnknown ? mcp::errorResponse(call.id, mcp::InvalidParams, message)
                         : mcp::toolFailure(call.id, message);
    }
    const Json &result = isObservation ? member(given, "result") : given;
    if (member(result, "content").is_array() && hasMember(result, "is_error"))
        return mcp::success(call.id, withStandardItems(inStandardSpelling(result), "content"));
    const Json text{{"type", "text"}, {"text", plainText(result).toStdString()}};
    return mcp::success(call.id, {{"content", Json::array({text})}, {"isError", false}});
}

Json standardResponse(const mcp::Request &call, const Json &answer)
{
    if (call.method == "tools/call")
        return standardToolResponse(call, answer);
    if (const Json &result = member(answer, "result"); member(result, "tools").is_array())
        return mcp::success(call.id, withStandardItems(result, "tools"));
    return answer;
}

} // namespace

class HostedMcp::Conversation final : public QObject, private HostedSession::Client
{
public:
    Conversation(HostedMcp &owner, std::string id, const QByteArray &host)
        : QObject(owner.m_home),
          m_owner(owner),
          m_id(std::move(id)),
          m_session(new HostedSession({owner.m_pool, "GET /ws HTTP/1.1\r\nhost: " + host, "127.0.0.1:0"},
                                      *this, owner.m_home))
    {
        m_session->send({frames::Opcode::Text, R"({"type":"reset"})"}, m_lastUse);
    }
    ~Conversation() override { end("The server has stopped"); }

    void start() { m_session->start(); }
    bool isIdleFor(std::chrono::milliseconds time) const
    {
        return m_calls.empty() && HostedSession::Clock::now() - m_lastUse > time;
    }

    void ask(const mcp::Request &call, const Respond &respond)
    {
        m_calls.emplace_back(call, respond);
        const Json params = call.params.is_null() ? Json::object() : call.params;
        const Json data{{"jsonrpc", "2.0"}, {"id", call.id}, {"method", call.method}, {"params", params}};
        if (!m_session->send({frames::Opcode::Text, dumpJson({{"type", "mcp"}, {"data", data}})},
                             HostedSession::Clock::now()))
            end("Too many requests are waiting");
    }

    void end(const QString &reason)
    {
        if (!m_session)
            return;
        std::exchange(m_session, nullptr)->leave(reason);
        m_owner.m_conversations.erase(m_id);
        const std::string message =
            !reason.isEmpty() ? reason.toStdString() : "The session has ended. " + m_resetError;
        for (const auto &[call, respond] : std::exchange(m_calls, {}))
            respond({200, dumpJson(mcp::errorResponse(call.id, mcp::ServerError, message))});
        deleteLater();
    }

private:
    void onAccepted(const std::string &) override {}
    void onDenied(std::string_view) override { end("The app has refused the session"); }
    void onRefused(const Refusal &refusal) override { end(QString::fromStdString(refusal.message)); }
    void onEnded(frames::CloseCode, const QString &reason) override { end(reason); }

    void onReply(frames::Unit reply) override
    {
        m_lastUse = HostedSession::Clock::now();
        const Json message = parseJson(reply.payload).value_or(nullptr);
        const Json &data = member(message, "data");
        // The tools may work although the reset has failed for lack of an argument.
        if (!std::exchange(m_hasReset, true) || m_calls.empty()) {
            m_resetError = stringOf(member(data, "message"));
            return;
        }
        const auto [call, respond] = std::move(m_calls.front());
        m_calls.pop_front();
        respond({200, dumpJson(member(message, "type") == "mcp"
                                   ? standardResponse(call, data)
                                   : mcp::errorResponse(call.id, mcp::InternalError,
                                                        stringOf(member(data, "message"))))});
    }

    HostedMcp &m_owner;
    const std::string m_id;
    HostedSession *m_session;
    std::deque<std::pair<mcp::Request, Respond>> m_calls;
    HostedSession::Clock::time_point m_lastUse = HostedSession::Clock::now();
    bool m_hasReset = false;
    std::string m_resetError;
};

bool HostedMcp::handle(const HttpRequest &request, const Respond &respond)
{
    const std::string id = request.headers.value(mcp::sessionHeader).toStdString();
    if (request.method == "DELETE" && !id.empty()) {
        if (m_conversations.contains(id))
            m_conversations.at(id)->end({});
        m_unusedIds.forget(id);
        respond({204});
        return true;
    }
    const auto call = mcp::readRequest(parseJson(request.bodyText()));
    if (request.method != "POST" || !call || (id.empty() && !call->isOfHandshake()))
        return false;
    const bool isInitialize = call->method == "initialize";
    if (std::optional<HttpResponse> refusal =
            isInitialize ? std::nullopt : m_unusedIds.checkHeaders(request, m_conversations.contains(id))) {
        respond(std::move(*refusal));
    } else if (call->isNotification()) {
        respond({202});
    } else if (call->isOfHandshake()) {
        HttpResponse response = mcp::httpResponse(&*call, mcp::answerHandshake(*call, m_identity));
        if (isInitialize)
            m_unusedIds.issue(response);
        respond(std::move(response));
    } else {
        ask(request, *call, respond);
    }
    return true;
}

void HostedMcp::ask(const HttpRequest &request, const mcp::Request &call, const Respond &respond)
{
    const std::string id = request.headers.value(mcp::sessionHeader).toStdString();
    if (m_conversations.contains(id))
        return m_conversations.at(id)->ask(call, respond);
    m_unusedIds.forget(id);
    Conversation *conversation = m_conversations[id] =
        new Conversation(*this, id, request.headers.value("host"));
    conversation->ask(call, respond);
    conversation->start();
}

void HostedMcp::closeIdle(std::chrono::milliseconds idleTime)
{
    for (const auto &[id, conversation] : std::map(m_conversations)) {
        if (conversation->isIdleFor(idleTime))
            conversation->end("The session was silent for too long");
    }
}

} // namespace es
