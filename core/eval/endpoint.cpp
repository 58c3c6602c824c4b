#include "endpoint.h"

#include "core/client/inprocessclient.h"
#include "core/client/remoteclient.h"

namespace es {

Owned<EnvClient> Endpoint::connect(const Description *known, Callback<Description> done) const
{
    auto *remote = environment ? nullptr : new RemoteClient(url, connection);
    Owned<EnvClient> client(remote ? static_cast<EnvClient *>(remote) : new InProcessClient(environment));
    client->setReplyTime(connection.replyTime);
    if (remote && known)
        remote->openKnown(*known, std::move(done));
    else
        client->open(std::move(done));
    return client;
}

} // namespace es
