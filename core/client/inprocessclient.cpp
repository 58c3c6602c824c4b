#include "inprocessclient.h"

#include "core/base/text.h"
#include "core/server/messages.h"

namespace es {

InProcessClient::InProcessClient(SharedEnvironment environment, QObject *parent)
    : EnvClient(parent),
      m_environment(std::move(environment)),
      m_session(std::make_shared<SerialSession>(m_environment))
{
}

void InProcessClient::open(Callback<Description> done)
{
    callLater([this, done = std::move(done)] {
        done(Description{m_environment->metadata, m_environment->schemas});
    });
}

void InProcessClient::transmit(const Request &request)
{
    m_session->post([this, message = messageFor(request), id = m_session->id(),
                     address = m_mailbox.address()](Session &session) {
        MessageReply reply =
            answerMessage(Dialect::OpenEnv, message, {session.environment(), nullptr, &session, id});
        address.post([this, text = toQString(reply.text)] { receive(text); });
    });
}

} // namespace es
