#pragma once

#include "mcphttp.h"
#include "serveroptions.h"
#include "sessionpool.h"

namespace es {

/// The HTTP side of the protocol.
class Routes
{
public:
    Routes(EnvironmentSource source, std::shared_ptr<SessionPool> pool, const ServerOptions &options);

    /// Never throws.
    void handle(const HttpRequest &request, Respond respond);

private:
    using SessionWork = std::function<HttpResponse(Session &)>;

    void followSource();
    void dispatch(const HttpRequest &request, const Respond &respond);
    HttpResponse metrics() const;
    void playInSession(const HttpRequest &request, const Respond &respond, ReplySummary::Kind kind,
                       SessionWork work);
    void postMcp(const HttpRequest &request, const Respond &respond);
    void postUnnamedReset(const HttpRequest &request, const Respond &respond, SessionWork work);
    Answer<SessionPool::Handle> sessionFor(const HttpRequest &request, bool mayOpen);

    EnvironmentSource m_source;
    /// The environment that `m_documents` describe.
    SharedEnvironment m_environment;
    std::shared_ptr<SessionPool> m_pool;
    const ServerOptions &m_options;
    QHash<QString, std::string> m_documents;
    mcp::UnusedIds m_unusedMcpIds;
};

} // namespace es
