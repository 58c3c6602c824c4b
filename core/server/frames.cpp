#include "frames.h"

#include "core/base/text.h"

#include <QtEndian>

#include <algorithm>
#include <cstring>

namespace es::frames {
namespace {

constexpr unsigned finalBit = 0x80;
constexpr unsigned maskBit = 0x80;
constexpr unsigned longestShort = 125;

Fault protocolFault(const char *reason)
{
    return {QWebSocketProtocol::CloseCodeProtocolError, reason};
}

bool isCloseCodeAllowed(unsigned code)
{
    return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) || (code >= 3000 && code < 5000);
}

tl::expected<std::optional<Unit>, Fault> checked(Unit unit)
{
    std::string_view text = unit.opcode == Opcode::Text ? unit.payload : std::string_view();
    if (unit.opcode == Opcode::Close && !unit.payload.empty()) {
        if (unit.payload.size() == 1 || !isCloseCodeAllowed(qFromBigEndian<quint16>(&unit.payload.front())))
            return tl::unexpected(protocolFault("The close code is not one that may be sent"));
        text = unit.payload.substr(2);
    }
    if (!QByteArrayView(text).isValidUtf8())
        return tl::unexpected(Fault{QWebSocketProtocol::CloseCodeWrongDatatype, "The text is not UTF-8"});
    return unit;
}

std::span<char> takeFront(std::span<char> &input, quint64 most)
{
    const std::span<char> front = input.first(std::min<quint64>(most, input.size()));
    input = input.subspan(front.size());
    return front;
}

} // namespace

tl::expected<std::optional<Unit>, Fault> Reader::read(std::span<char> &input)
{
    // Swapped, so that one large message does not stay with the session for days.
    if (m_messageOpcode == Opcode::Continuation && !m_message.empty())
        std::string().swap(m_message);

    while (!input.empty()) {
        if (m_headSize < wantedHeadSize()) {
            while (m_headSize < wantedHeadSize() && !input.empty())
                m_head[m_headSize++] = takeFront(input, 1).front();
            if (m_headSize < wantedHeadSize())
                break;
            if (std::optional<Fault> fault = beginFrame())
                return tl::unexpected(std::move(*fault));
        }

        const std::span<char> piece = takeFront(input, m_missingBytes);
        unmask(piece);
        m_missingBytes -= piece.size();
        const bool isComplete = m_missingBytes == 0 && (m_head[0] & finalBit) != 0;
        std::string &earlier = isControl() ? m_control : m_message;
        // The usual message arrives in one piece, and is never copied.
        std::string_view payload(piece.data(), piece.size());
        if (!isComplete || !earlier.empty())
            payload = earlier.append(payload);
        if (m_missingBytes == 0)
            m_headSize = 0;
        if (isComplete) {
            return checked({isControl() ? static_cast<Opcode>(m_head[0] & 0x0fU)
                                        : std::exchange(m_messageOpcode, Opcode::Continuation),
                            payload});
        }
    }
    return std::nullopt;
}

std::size_t Reader::wantedHeadSize() const
{
    if (m_headSize < 2 || (m_head[1] & maskBit) == 0)
        return 2;
    const unsigned size = m_head[1] & ~maskBit;
    return 2 + (size <= longestShort ? 0 : size == longestShort + 1 ? 2 : 8) + m_mask.size();
}

std::optional<Fault> Reader::beginFrame()
{
    if ((m_head[1] & maskBit) == 0)
        return protocolFault("A client's frames must be masked");
    if ((m_head[0] & 0x70U) != 0)
        return protocolFault("No extension was agreed, such as compression");
    if ((m_head[0] & 0x07U) > 2)
        return protocolFault("The frame's opcode is unknown");

    m_missingBytes = m_head[1] & ~maskBit;
    if (m_missingBytes == longestShort + 1)
        m_missingBytes = qFromBigEndian<quint16>(&m_head[2]);
    else if (m_missingBytes == longestShort + 2)
        m_missingBytes = qFromBigEndian<quint64>(&m_head[2]);
    std::memcpy(m_mask.data(), &m_head[m_headSize - m_mask.size()], m_mask.size());

    if (isControl()) {
        m_control.clear();
        if (m_missingBytes > longestShort || (m_head[0] & finalBit) == 0)
            return protocolFault("A control frame must be whole, and at most 125 bytes");
        return std::nullopt;
    }
    const auto opcode = static_cast<Opcode>(m_head[0] & 0x0fU);
    if ((opcode == Opcode::Continuation) == (m_messageOpcode == Opcode::Continuation))
        return protocolFault("The message's fragments are out of order");
    if (opcode != Opcode::Continuation)
        m_messageOpcode = opcode;
    if (m_missingBytes > m_longestMessage - m_message.size()) {
        return Fault{QWebSocketProtocol::CloseCodeTooMuchData,
                     compose("The message is larger than the limit of %1", byteLimit(m_longestMessage))};
    }
    return std::nullopt;
}

void Reader::unmask(std::span<char> bytes)
{
    const auto mask = qFromUnaligned<quint32>(m_mask.data());
    std::size_t done = 0;
    for (; done + sizeof mask <= bytes.size(); done += sizeof mask)
        qToUnaligned(qFromUnaligned<quint32>(&bytes[done]) ^ mask, &bytes[done]);
    std::size_t rest = 0;
    for (char &byte : bytes.subspan(done))
        byte = static_cast<char>(byte ^ m_mask[rest++]);
    // The next piece of this frame goes on where this one ends.
    std::rotate(m_mask.begin(), m_mask.begin() + rest, m_mask.end());
}

std::string head(Opcode opcode, std::size_t size)
{
    const unsigned extra = size <= longestShort ? 0 : size <= 0xffff ? 2 : 8;
    std::string bytes{static_cast<char>(finalBit | static_cast<unsigned>(opcode)),
                      static_cast<char>(extra == 0 ? size : longestShort + (extra == 2 ? 1 : 2))};
    for (unsigned left = extra; left > 0; --left)
        bytes += static_cast<char>(size >> (8 * (left - 1)));
    return bytes;
}

std::string closePayload(CloseCode code, const QString &reason)
{
    std::string payload(2, '\0');
    qToBigEndian<quint16>(code, payload.data());
    // Our reasons are ASCII, so no character is cut in two.
    return payload + reason.toLatin1().left(longestShort - 2).toStdString();
}

} // namespace es::frames
