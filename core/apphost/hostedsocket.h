#pragma once

#include "hostedsession.h"

#include "core/server/clientsocket.h"

namespace es {

/// Joins one WebSocket to one session of a Python app, which also decides on the handshake.
class HostedSocket final : public ClientSocket, private HostedSession::Client
{
public:
    /// `options` and `identity` must outlive the socket.
    HostedSocket(UpgradedSocket &upgraded, HostedSession::Setup setup, const ServerOptions &options,
                 const mcp::Identity &identity, QObject *home);
    ~HostedSocket() override { closeForStop(); }

private:
    void take(frames::Unit message) override;
    bool isBusy() const override { return m_session && m_session->isBusy(); }
    void releaseSession(const QString &reason) override { std::exchange(m_session, nullptr)->leave(reason); }

    void onAccepted(const std::string &headerLines) override { socket().greet(headerLines); }
    void onDenied(std::string_view httpResponse) override { socket().decline(httpResponse); }
    void onRefused(const Refusal &refusal) override;
    void onReply(frames::Unit reply) override;
    void onEnded(frames::CloseCode code, const QString &reason) override { socket().close(code, reason); }

    /// Returns false unless `text` is part of MCP's handshake, which OpenEnv's server does not know.
    bool answerHandshake(std::string_view text);

    const mcp::Identity &m_identity;
    HostedSession *m_session;
};

} // namespace es
