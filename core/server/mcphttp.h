#pragma once

#include "http.h"
#include "mcp.h"

#include <deque>

/// What MCP's HTTP transport adds to JSON-RPC.
namespace es::mcp {

inline constexpr const char *sessionHeader = "mcp-session-id";

/// `call` is null if it could not be read.
HttpResponse httpResponse(const Request *call, const Json &answer);

/// The ids that `initialize` has handed out and that have no session yet. A session takes a slot only once it
/// is used.
class UnusedIds
{
public:
    /// Adds a new id to the response, which MCP clients send back and so get an episode each.
    void issue(HttpResponse &response);
    void forget(const std::string &id) { std::erase(m_ids, id); }
    /// Refuses an unknown version, and an id that is not among these unless it `hasSession`.
    std::optional<HttpResponse> checkHeaders(const HttpRequest &request, bool hasSession) const;

private:
    /// The oldest first.
    std::deque<std::string> m_ids;
};

} // namespace es::mcp
