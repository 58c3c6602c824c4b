#include "framesocket.h"

#include "core/base/platform.h"
#include "core/base/text.h"

namespace es {
namespace {

constexpr std::size_t pieceBytes = 64 * limits::kibibyte;
constexpr const char *connectionLost = "The connection was lost";

} // namespace

UpgradedSocket::~UpgradedSocket()
{
    if (descriptor >= 0)
        platform::closeSocket(descriptor);
}

FrameSocket::FrameSocket(UpgradedSocket &socket, Listener &listener)
    : m_descriptor(std::exchange(socket.descriptor, -1)),
      m_listener(listener),
      m_greeting(std::move(socket.greeting)),
      m_readable(m_descriptor, QSocketNotifier::Read)
{
    QObject::connect(&m_readable, &QSocketNotifier::activated, [this] { receive(); });
}

FrameSocket::~FrameSocket()
{
    m_readable.setEnabled(false);
    m_writable.reset();
    // Closing over unread bytes would reset the connection, and the client would lose our last words.
    std::array<char, pieceBytes> ignored;
    platform::receiveSome(m_descriptor, ignored);
    platform::closeSocket(m_descriptor);
}

void FrameSocket::greet(std::string_view headerLines)
{
    // Nothing is waiting to be sent, so it is taken whole. If the client has gone, the first read says so.
    if (isOpen() && !m_greeting.empty())
        platform::sendSome(m_descriptor, std::exchange(m_greeting, {}).append(headerLines), "\r\n");
}

void FrameSocket::decline(std::string_view response)
{
    write(response, {});
    closeWith({}, {});
}

// One read for each turn, so that a client that floods cannot keep the others waiting.
void FrameSocket::receive()
{
    std::array<char, pieceBytes> buffer;
    const qint64 size = platform::receiveSome(m_descriptor, buffer);
    if (size < 0)
        abort(connectionLost);
    else
        take(std::span(buffer).first(size));
}

void FrameSocket::take(std::span<char> bytes)
{
    m_lastHeard = Clock::now();
    while (isOpen()) {
        const auto read = m_reader.read(bytes);
        if (!read)
            return close(read.error().code, read.error().reason);
        if (!*read)
            return isInsideMessage() ? m_listener.onPause() : void();

        const frames::Unit &unit = **read;
        if (unit.opcode == frames::Opcode::Ping)
            send(unit.payload, frames::Opcode::Pong);
        else if (unit.opcode == frames::Opcode::Close)
            closeWith(unit.payload, {});
        else if (unit.opcode != frames::Opcode::Pong)
            m_listener.onMessage(unit);
    }
}

void FrameSocket::send(std::string_view payload, frames::Opcode opcode)
{
    if (m_backlogBytes > limits::backlogBytes)
        abort(compose("The client left more than the limit of %1 unread", byteLimit(limits::backlogBytes)));
    else if (isOpen() && m_greeting.empty())
        write(frames::head(opcode, payload.size()), payload);
}

void FrameSocket::write(std::string_view first, std::string_view second)
{
    const qint64 sent = m_backlog.empty() ? platform::sendSome(m_descriptor, first, second) : 0;
    if (sent < 0)
        return abort(connectionLost);
    const qint64 left = std::ssize(first) + std::ssize(second) - sent;
    if (left == 0)
        return;

    // Small frames share a piece, or a flood of pongs would cost many times its bytes.
    if (m_backlog.empty() || m_backlog.back().size() + left > pieceBytes)
        m_backlog.emplace_back().reserve(left);
    const std::size_t sentOfHead = std::min<std::size_t>(sent, first.size());
    m_backlog.back().append(first.substr(sentOfHead)).append(second.substr(sent - sentOfHead));
    m_backlogBytes += left;
    if (!m_writable) {
        m_writable = std::make_unique<QSocketNotifier>(m_descriptor, QSocketNotifier::Write);
        QObject::connect(m_writable.get(), &QSocketNotifier::activated, [this] { writeBacklog(); });
    }
    m_writable->setEnabled(true);
}

void FrameSocket::writeBacklog()
{
    while (!m_backlog.empty()) {
        const qint64 sent =
            platform::sendSome(m_descriptor, std::string_view(m_backlog.front()).substr(m_sentOfFirst));
        if (sent < 0)
            return abort(connectionLost);
        m_backlogBytes -= sent;
        m_sentOfFirst += sent;
        if (m_sentOfFirst < m_backlog.front().size())
            return;
        m_backlog.pop_front();
        m_sentOfFirst = 0;
    }
    m_writable->setEnabled(false);
    if (m_state == State::Closing)
        platform::finishWriting(m_descriptor);
}

void FrameSocket::close(frames::CloseCode code, const QString &reason)
{
    closeWith(frames::closePayload(code, reason), reason);
}

// Reading goes on until the client closes, since it may be in the middle of sending.
void FrameSocket::closeWith(std::string_view payload, const QString &reason)
{
    if (!isOpen())
        return;
    m_state = State::Closing;
    m_listener.onClosing(reason);
    if (m_greeting.empty())
        write(frames::head(frames::Opcode::Close, payload.size()), payload);
    if (m_backlog.empty())
        platform::finishWriting(m_descriptor);
}

void FrameSocket::abort(const QString &reason)
{
    const State before = std::exchange(m_state, State::Closed);
    if (before == State::Closed)
        return;
    m_readable.setEnabled(false);
    if (m_writable)
        m_writable->setEnabled(false);
    if (before == State::Open)
        m_listener.onClosing(reason);
    m_listener.onClosed();
}

} // namespace es
