#pragma once

#include "core/base/limits.h"

#include <QString>
#include <QtWebSockets/qwebsocketprotocol.h>

#include <tl/expected.hpp>

#include <array>
#include <optional>
#include <span>
#include <string>

/// WebSocket frames as a server reads and writes them (RFC 6455), with no extensions.
namespace es::frames {

using CloseCode = QWebSocketProtocol::CloseCode;

enum class Opcode { Continuation = 0, Text = 1, Binary = 2, Close = 8, Ping = 9, Pong = 10 };

/// A whole message, or a control frame. Text is valid UTF-8.
struct Unit
{
    Opcode opcode;
    std::string_view payload;
};

/// Why the connection cannot go on.
struct Fault
{
    CloseCode code;
    QString reason;
};

class Reader
{
public:
    explicit Reader(qint64 longestMessage = limits::requestBytes) : m_longestMessage(longestMessage) {}

    /// Consumes and unmasks bytes from the front of `input` until a unit is complete. Returns nullopt if the
    /// input runs out first. The payload lasts as long as `input`, or until the next call.
    tl::expected<std::optional<Unit>, Fault> read(std::span<char> &input);
    bool isInsideUnit() const { return m_headSize > 0 || m_messageOpcode != Opcode::Continuation; }

private:
    bool isControl() const { return (m_head[0] & 0x08U) != 0; }
    std::size_t wantedHeadSize() const;
    std::optional<Fault> beginFrame();
    void unmask(std::span<char> bytes);

    const qint64 m_longestMessage;
    std::array<unsigned char, 14> m_head = {};
    std::size_t m_headSize = 0;
    std::array<unsigned char, 4> m_mask = {};
    quint64 m_missingBytes = 0;
    /// The opcode of the message being read, or Continuation between messages.
    Opcode m_messageOpcode = Opcode::Continuation;
    std::string m_message;
    std::string m_control;
};

/// Returns the frame header for a payload of `size` bytes.
std::string head(Opcode opcode, std::size_t size);
std::string closePayload(CloseCode code, const QString &reason);

} // namespace es::frames
