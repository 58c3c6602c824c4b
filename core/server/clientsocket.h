#pragma once

#include "framesocket.h"
#include "messages.h"
#include "serveroptions.h"

#include <QTimer>

namespace es {

/// A client's WebSocket with its time limits, whatever runs its session. Deletes itself when it closes.
class ClientSocket : public QObject, private FrameSocket::Listener
{
protected:
    using Clock = FrameSocket::Clock;

    /// `options` must outlive the socket.
    ClientSocket(UpgradedSocket &socket, Dialect dialect, const ServerOptions &options, QObject *parent);

    virtual void take(frames::Unit message) = 0;
    /// Whether a message still awaits its reply.
    virtual bool isBusy() const = 0;
    /// Called once, before the client can know that the socket closes. No message follows.
    virtual void releaseSession(const QString &reason) = 0;

    FrameSocket &socket() { return m_socket; }
    Dialect dialect() const { return m_dialect; }
    bool hasSession() const { return m_hasSession; }
    /// Starts the time limits, and reads what arrived with the handshake.
    void begin(std::span<char> unread);
    /// Returns the time of this reply.
    Clock::time_point noteReply() { return m_lastReply = Clock::now(); }
    /// Ends the session, and sends `text` as the last message.
    void turnAway(const std::string &text, const QString &reason);
    void closeForBacklog();
    /// For the subclass's destructor.
    void closeForStop();

private:
    void onMessage(frames::Unit message) override;
    void onPause() override;
    void onClosing(const QString &reason) override;
    void onClosed() override { deleteLater(); }
    void onTimer();

    const Dialect m_dialect;
    const ServerOptions &m_options;
    QTimer m_timer{this};
    Clock::time_point m_lastReply = Clock::now();
    bool m_hasSession = true;
    bool m_watchesPause = false;
    FrameSocket m_socket;
};

} // namespace es
