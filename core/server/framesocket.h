#pragma once

#include "frames.h"

#include <QSocketNotifier>

#include <chrono>
#include <list>
#include <memory>

namespace es {

/// An upgraded connection on its way to another thread. Closes the descriptor unless that thread took it.
struct UpgradedSocket
{
    UpgradedSocket() = default;
    ~UpgradedSocket();
    Q_DISABLE_COPY_MOVE(UpgradedSocket)

    qintptr descriptor = -1;
    QString peer;
    /// The head of the handshake's request, as it came.
    QByteArray head;
    /// The response to the handshake, without its empty line. It is still to be sent.
    std::string greeting;
    /// The bytes that arrived after the handshake.
    QByteArray unread;
};

/// The server's end of a WebSocket, straight on its descriptor: one system call to read a message, and one to
/// answer. QWebSocket makes more, converts all text to UTF-16 and back, and cannot change threads.
class FrameSocket
{
public:
    using Clock = std::chrono::steady_clock;

    /// None of these callbacks may destroy the socket.
    class Listener
    {
    public:
        virtual void onMessage(frames::Unit message) = 0;
        /// Called when all received bytes have been read, and they end in the middle of a message.
        virtual void onPause() = 0;
        /// Called once, whichever side closes, and before the client can know. No message follows.
        virtual void onClosing(const QString &reason) = 0;
        virtual void onClosed() = 0;

    protected:
        ~Listener() = default;
    };

    /// Takes the descriptor. No frame is sent before greet().
    FrameSocket(UpgradedSocket &socket, Listener &listener);
    ~FrameSocket();
    Q_DISABLE_COPY_MOVE(FrameSocket)

    /// Accepts the handshake. Each of the further `headerLines` ends in CRLF.
    void greet(std::string_view headerLines = {});
    /// Answers the handshake with an HTTP response instead, and closes.
    void decline(std::string_view response);
    /// Reads `bytes` as if they had just arrived.
    void take(std::span<char> bytes);
    /// Disconnects a client that has left too much unread.
    void send(std::string_view payload, frames::Opcode opcode = frames::Opcode::Text);
    /// onClosed() follows when the client has closed too.
    void close(frames::CloseCode code, const QString &reason = {});
    void abort(const QString &reason);

    bool isOpen() const { return m_state == State::Open; }
    bool isInsideMessage() const { return m_reader.isInsideUnit(); }
    /// When the last byte of any kind arrived, including pings.
    Clock::time_point lastHeard() const { return m_lastHeard; }

private:
    enum class State { Open, Closing, Closed };

    void receive();
    void write(std::string_view first, std::string_view second);
    void writeBacklog();
    void closeWith(std::string_view payload, const QString &reason);

    const qintptr m_descriptor;
    Listener &m_listener;
    State m_state = State::Open;
    /// Empty once it has been sent.
    std::string m_greeting;
    frames::Reader m_reader;
    Clock::time_point m_lastHeard = Clock::now();
    QSocketNotifier m_readable;
    /// Created for the first reply that the system cannot send at once.
    std::unique_ptr<QSocketNotifier> m_writable;
    std::list<std::string> m_backlog;
    std::size_t m_sentOfFirst = 0;
    qint64 m_backlogBytes = 0;
};

} // namespace es
