#pragma once

#include "envclient.h"

#include "core/base/mailbox.h"
#include "core/server/serialsession.h"

namespace es {

/// Plays a native environment with no socket, through the same messages and checks as the server.
class InProcessClient : public EnvClient
{
public:
    explicit InProcessClient(SharedEnvironment environment, QObject *parent = nullptr);

    void open(Callback<Description> done) override;

    /// Runs a request synchronously, without JSON text, on an environment that promises short steps. Returns
    /// what Reply::value would hold. No request from send() may be pending.
    Result<Json> playNow(Request::Kind kind, const Json &data);

protected:
    void transmit(const Request &request) override;
    void hangUp() override { m_session.reset(); }

private:
    SharedEnvironment m_environment;
    std::shared_ptr<SerialSession> m_session;
    Mailbox m_mailbox{this};
};

} // namespace es
