#pragma once

#include "runner.h"

#include "core/server/server.h"

namespace es {

/// An environment inside this process. Its own clients need no socket; serve() lets other programs in.
class NativeRunner : public Runner
{
    Q_OBJECT

public:
    NativeRunner(SharedEnvironment environment, const Connection &connection, QObject *parent);

    Result<> serve(const ServerOptions &options);
    /// New clients get the new environment at once. Connected clients get it with their next reset.
    void replaceEnvironment(SharedEnvironment environment) { m_source.replace(std::move(environment)); }
    SharedEnvironment environment() const { return m_source.current(); }

    Server *server() const override { return m_server.get(); }

    /// Frees the port before it returns.
    void stop() override;
    Owned<EnvClient> createClient(QObject *parent) const override;
    QUrl url() const override { return m_server ? m_server->url() : QUrl(); }

private:
    EnvironmentSource m_source;
    std::unique_ptr<Server> m_server;
};

} // namespace es
