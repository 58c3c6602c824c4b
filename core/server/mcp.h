#pragma once

#include "sessionpool.h"

/// JSON-RPC 2.0: MCP's handshake and tools, and OpenEnv's session methods.
namespace es::mcp {

enum ErrorNumber {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerError = -32000,
};

struct Request
{
    Json id;
    std::string method;
    Json params;

    bool isNotification() const { return id.is_null() && method.starts_with("notifications/"); }
    bool isOfHandshake() const { return method == "initialize" || method == "ping" || isNotification(); }
    bool createsSession() const { return method == "openenv/session/create"; }
    bool needsSession() const { return createsSession() || method == "tools/call"; }
    bool isAboutTools() const { return method.starts_with("tools/"); }
};

/// What a request may act on.
struct Scope
{
    const Environment &environment;
    /// Null for an in-process client.
    SessionPool *pool = nullptr;
    /// Must be given if the request needsSession().
    Session *session = nullptr;
    std::string_view sessionId = {};
    /// The client made MCP's handshake, so it reads tool failures from `isError`. OpenEnv's clients do not.
    bool isStandardClient = false;
};

/// What `initialize` says of the server.
struct Identity
{
    std::string name;
    std::string version;
    bool hasTools = true;
};

bool speaks(std::string_view protocolVersion);

/// The error is the response to send.
tl::expected<Request, Json> readRequest(const Result<Json> &message);

Json answerHandshake(const Request &request, const Identity &identity);
Json answer(const Request &request, const Scope &scope);

/// `request` is null if it could not be read.
ReplySummary summaryOf(const Request *request, const Json &response);

Json success(const Json &id, Json result);
/// The response that tells a standard client that its tool has failed.
Json toolFailure(const Json &id, const std::string &message);
Json errorResponse(const Json &id, ErrorNumber number, const std::string &message, Json data = {});
Json errorResponse(const Json &id, const Refusal &refusal);

} // namespace es::mcp
