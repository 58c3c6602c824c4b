#include "mcp.h"

#include "publishedschemas.h"

#include <array>

namespace es::mcp {
namespace {

constexpr std::array<std::string_view, 4> versions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};

Json initialize(const Request &request, const Identity &identity)
{
    const std::string wanted = stringOf(member(request.params, "protocolVersion"));
    Json result;
    result["protocolVersion"] = speaks(wanted) ? std::string_view(wanted) : versions[0];
    result["capabilities"] = Json::object();
    if (identity.hasTools)
        result["capabilities"]["tools"]["listChanged"] = false;
    result["serverInfo"] = {{"name", identity.name}, {"version", identity.version}};
    return success(request.id, std::move(result));
}

Json listTools(const Request &request, const Environment &environment)
{
    Json tools = Json::array();
    for (const Environment::Tool &tool : environment.tools)
        tools.push_back(
            {{"name", tool.name}, {"description", tool.description}, {"inputSchema", tool.inputSchema}});
    return success(request.id, {{"tools", std::move(tools)}});
}

Json callTool(const Request &request, const Scope &scope)
{
    const std::string name = stringOf(member(request.params, "name"));
    if (name.empty())
        return errorResponse(request.id, InvalidParams, "Missing 'name' in params");
    const Answer<ToolOutcome> outcome = scope.session->callTool(name, member(request.params, "arguments"));
    if (!outcome)
        return errorResponse(request.id, InternalError, outcome.error().message);
    if (scope.isStandardClient && outcome->errorType == "tool_not_found")
        return errorResponse(request.id, InvalidParams, outcome->errorMessage);
    if (scope.isStandardClient && !outcome->errorType.empty())
        return toolFailure(request.id, outcome->errorMessage);
    if (!outcome->errorType.empty())
        return errorResponse(request.id, InternalError, outcome->errorMessage);

    // OpenEnv's clients read Python's spelling. Other MCP clients read the standard's, and refuse nulls.
    Json result = outcome->result();
    result["content"][0].erase("annotations");
    result["content"][0].erase("meta");
    result["structuredContent"] = Json(result["structured_content"]);
    result["isError"] = false;
    return success(request.id, std::move(result));
}

Json closeSession(const Request &request, const Scope &scope)
{
    const std::string id = stringOf(member(request.params, "session_id"));
    if (id.empty())
        return errorResponse(request.id, InvalidParams, "Invalid params - 'session_id' is required");
    if (id == scope.sessionId)
        return errorResponse(request.id, InvalidRequest, "A WebSocket's own session ends when it closes");
    switch (scope.pool ? scope.pool->close(id) : SessionPool::Closing::Unknown) {
    case SessionPool::Closing::Closed:
        return success(request.id, {{"session_id", id}, {"closed", true}});
    case SessionPool::Closing::WhenDetached:
        return success(request.id, {{"session_id", id}, {"closed", false}, {"closing", true}});
    case SessionPool::Closing::Unknown:
        break;
    }
    return errorResponse(request.id, InvalidParams, "Unknown session_id: " + id);
}

} // namespace

bool speaks(std::string_view protocolVersion)
{
    return std::ranges::count(versions, protocolVersion) > 0;
}

tl::expected<Request, Json> readRequest(const Result<Json> &message)
{
    if (!message)
        return tl::unexpected(
            errorResponse({}, ParseError, "Parse error: " + message.error().message.toStdString()));
    if (const Violations wrong = validate(envelopeSchema(Envelope::JsonRpc), *message); !wrong.empty()) {
        return tl::unexpected(
            errorResponse({}, InvalidRequest, "Invalid request: " + describeViolations(wrong).toStdString()));
    }
    return Request{member(*message, "id"), stringOf(member(*message, "method")), member(*message, "params")};
}

Json answerHandshake(const Request &request, const Identity &identity)
{
    return request.method == "initialize" ? initialize(request, identity)
                                          : success(request.id, Json::object());
}

Json answer(const Request &request, const Scope &scope)
{
    if (const Environment &environment = scope.environment; request.isOfHandshake())
        return answerHandshake(request,
                               {environment.name(), stringOf(member(environment.metadata, "version")),
                                !environment.tools.empty()});
    if (request.method == "openenv/session/close")
        return closeSession(request, scope);
    if (request.createsSession()) {
        if (const Answer<> opened = scope.session->open(); !opened) {
            if (scope.pool)
                scope.pool->close(std::string(scope.sessionId));
            return errorResponse(request.id, opened.error());
        }
        return success(request.id, {{"session_id", scope.sessionId}});
    }
    if (request.method != "tools/list" && request.method != "tools/call")
        return errorResponse(request.id, MethodNotFound, "Method not found: " + request.method);
    if (scope.environment.tools.empty())
        return errorResponse(request.id, InternalError, "Environment does not support MCP");
    return request.method == "tools/list" ? listTools(request, scope.environment) : callTool(request, scope);
}

ReplySummary summaryOf(const Request *request, const Json &response)
{
    const Json &error = member(response, "error");
    return {request && request->method == "tools/call" ? ReplySummary::Step : ReplySummary::Other,
            error.is_null() ? "" : "JSON_RPC_ERROR", stringOf(member(error, "message"))};
}

Json success(const Json &id, Json result)
{
    return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}};
}

Json toolFailure(const Json &id, const std::string &message)
{
    const Json text{{"type", "text"}, {"text", message}};
    return success(id, {{"content", Json::array({text})}, {"isError", true}});
}

Json errorResponse(const Json &id, ErrorNumber number, const std::string &message, Json data)
{
    return {{"jsonrpc", "2.0"},
            {"id", id},
            {"error", {{"code", static_cast<int>(number)}, {"message", message}, {"data", std::move(data)}}}};
}

Json errorResponse(const Json &id, const Refusal &refusal)
{
    return errorResponse(id, ServerError, refusal.message,
                         refusal.details.empty() ? Json() : refusal.details);
}

} // namespace es::mcp
