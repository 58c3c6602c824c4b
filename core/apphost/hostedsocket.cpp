#include "hostedsocket.h"

namespace es {

HostedSocket::HostedSocket(UpgradedSocket &upgraded, HostedSession::Setup setup, const ServerOptions &options,
                           const mcp::Identity &identity, QObject *home)
    : ClientSocket(upgraded, setup.dialect, options, home),
      m_identity(identity),
      m_session(new HostedSession(std::move(setup), *this, home))
{
    m_session->start();
    begin(upgraded.unread);
}

void HostedSocket::take(frames::Unit message)
{
    if (dialect() == Dialect::JsonRpc && m_session->isOpenEnvs() && answerHandshake(message.payload))
        return;
    if (!m_session->send(message, socket().lastHeard()))
        closeForBacklog();
}

bool HostedSocket::answerHandshake(std::string_view text)
{
    const auto request = mcp::readRequest(parseJson(text));
    if (!request || !request->isOfHandshake())
        return false;
    if (!request->isNotification())
        socket().send(dumpJson(mcp::answerHandshake(*request, m_identity)));
    return true;
}

void HostedSocket::onRefused(const Refusal &refusal)
{
    socket().greet();
    turnAway(refusalMessage(dialect(), refusal), {});
}

void HostedSocket::onReply(frames::Unit reply)
{
    noteReply();
    socket().send(reply.payload, reply.opcode);
}

} // namespace es
