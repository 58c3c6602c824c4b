#include "mcphttp.h"

namespace es::mcp {

HttpResponse httpResponse(const Request *call, const Json &answer)
{
    HttpResponse response{200, dumpJson(answer)};
    response.summary = summaryOf(call, answer);
    return response;
}

void UnusedIds::issue(HttpResponse &response)
{
    if (std::ssize(m_ids) == limits::sessions)
        m_ids.pop_front();
    response.headers.emplace_back(sessionHeader, QByteArray::fromStdString(m_ids.emplace_back(newId())));
}

std::optional<HttpResponse> UnusedIds::checkHeaders(const HttpRequest &request, bool hasSession) const
{
    const auto refusal = [](int status, const std::string &message) {
        HttpResponse response = httpResponse(nullptr, errorResponse({}, InvalidRequest, message));
        response.status = status;
        return response;
    };
    if (const std::string version = request.headers.value("mcp-protocol-version").toStdString();
        !version.empty() && !speaks(version))
        return refusal(400, "This server does not speak that version of MCP.");
    if (const std::string id = request.headers.value(sessionHeader).toStdString();
        !id.empty() && !hasSession && std::ranges::count(m_ids, id) == 0)
        return refusal(404, "This session has ended. Initialize a new one.");
    return std::nullopt;
}

} // namespace es::mcp
