#include "nativerunner.h"

#include "core/client/inprocessclient.h"

namespace es {

NativeRunner::NativeRunner(SharedEnvironment environment, const Connection &connection, QObject *parent)
    : Runner(connection, parent), m_source(std::move(environment))
{
}

Result<> NativeRunner::serve(const ServerOptions &options)
{
    ES_ASSIGN_OR_RETURN(m_server, Server::start(m_source, options));
    return {};
}

void NativeRunner::stop()
{
    m_server.reset();
    Runner::stop();
}

Owned<EnvClient> NativeRunner::createClient(QObject *parent) const
{
    Owned<EnvClient> client(new InProcessClient(m_source.current(), parent));
    client->setReplyTime(connection().replyTime);
    return client;
}

} // namespace es
