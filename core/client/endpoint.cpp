#include "endpoint.h"

#include "inprocessclient.h"
#include "remoteclient.h"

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
