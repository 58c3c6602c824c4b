#include "jsonwriter.h"

#include "text.h"

#include <QByteArrayView>
#include <QtEndian>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <tuple>
#include <utility>

namespace es {
namespace {

constexpr std::size_t longestNumber = 32;
constexpr std::size_t longestEscape = 6;
constexpr std::uint64_t eachByte = 0x0101010101010101U;
constexpr std::uint64_t highBits = 0x80 * eachByte;

/// How many of eight bytes come before the first control character, quote or backslash.
std::size_t plainBytesIn(std::uint64_t word)
{
    const auto below = [](std::uint64_t bytes, unsigned bound) {
        return (bytes - bound * eachByte) & ~bytes;
    };
    const std::uint64_t marks =
        below(word, 0x20) | below(word ^ ('"' * eachByte), 1) | below(word ^ ('\\' * eachByte), 1);
    return std::countr_zero(marks & highBits) / 8;
}

char *writeEscaped(char *out, unsigned char byte)
{
    if (byte >= 0x20 && byte != '"' && byte != '\\') {
        *out = static_cast<char>(byte);
        return out + 1;
    }
    *out++ = '\\';
    if (byte < 0x20 && byte != '\n')
        out = std::copy_n(byte < 0x10 ? "u000" : "u001", 4, out);
    *out = byte == '\n' ? 'n' : byte < 0x20 ? "0123456789abcdef"[byte & 0xfU] : static_cast<char>(byte);
    return out + 1;
}

/// Adds the bits of every byte to `seen`.
char *writeEscaped(char *out, std::string_view text, std::uint64_t &seen)
{
    constexpr std::size_t wordBytes = sizeof(std::uint64_t);
    std::uint64_t bits = 0;
    std::size_t position = 0;
    while (position + wordBytes <= text.size()) {
        const auto word = qFromLittleEndian<quint64>(&text[position]);
        bits |= word;
        qToLittleEndian(word, out);
        // A branch of its own, so that the next word need not wait for this one's count.
        if (const std::size_t plain = plainBytesIn(word); plain < wordBytes) {
            out = writeEscaped(out + plain, text[position + plain]);
            position += plain + 1;
        } else {
            out += wordBytes;
            position += wordBytes;
        }
    }
    seen |= bits;
    for (const char byte : text.substr(position)) {
        seen |= static_cast<unsigned char>(byte);
        out = writeEscaped(out, byte);
    }
    return out;
}

} // namespace

void JsonWriter::integer(std::int64_t value)
{
    char *out = roomForValue(longestNumber);
    finishAt(std::to_chars(out, out + longestNumber, value).ptr);
}

void JsonWriter::number(double value)
{
    if (!std::isfinite(value))
        return null();
    char *out = roomForValue(longestNumber);
    char *end = std::to_chars(out, out + longestNumber, value).ptr;
    if (std::none_of(out, end, [](char byte) { return byte == '.' || byte == 'e'; }))
        end = std::copy_n(".0", 2, end);
    finishAt(end);
}

void JsonWriter::string(std::string_view value)
{
    // In pieces, or a long text would need room for six times its size.
    constexpr std::size_t pieceBytes = 512;
    const auto before = std::pair(m_size, m_needsComma);
    char *out = roomForValue(value.size() + 2);
    *out++ = '"';
    std::uint64_t seen = 0;
    for (std::size_t position = 0; position < value.size(); position += pieceBytes) {
        const std::string_view piece = value.substr(position, pieceBytes);
        finishAt(out);
        out = writeEscaped(room(piece.size() * longestEscape + 1), piece, seen);
    }
    *out++ = '"';
    finishAt(out);
    if ((seen & highBits) != 0 && !QByteArrayView(value).isValidUtf8()) {
        std::tie(m_size, m_needsComma) = before;
        string(toQString(value).toStdString());
    }
}

JsonWriter &JsonWriter::key(std::string_view name)
{
    string(name);
    close(':');
    m_needsComma = false;
    return *this;
}

void JsonWriter::raw(std::string_view json)
{
    char *out = roomForValue(json.size());
    finishAt(out + json.copy(out, json.size()));
}

void JsonWriter::rawMembers(std::string_view object)
{
    if (object.size() > 2)
        raw(object.substr(1, object.size() - 2));
}

std::string JsonWriter::take()
{
    m_buffer.resize(std::exchange(m_size, 0));
    return std::exchange(m_buffer, {});
}

char *JsonWriter::room(std::size_t bytes)
{
    constexpr std::size_t slack = 128;
    if (const std::size_t needed = m_size + bytes; needed > m_buffer.size()) {
        // The first few bytes fit into the string itself, which is all that empty metadata takes.
        m_buffer.resize(needed <= m_buffer.capacity() ? m_buffer.capacity()
                                                      : std::max(needed + slack, m_size + m_size / 2));
    }
    return m_buffer.data() + m_size;
}

char *JsonWriter::roomForValue(std::size_t bytes)
{
    char *out = room(bytes + 1);
    *out = ',';
    return std::exchange(m_needsComma, true) ? out + 1 : out;
}

void JsonWriter::open(char bracket)
{
    char *out = roomForValue(1);
    *out = bracket;
    finishAt(out + 1);
    m_needsComma = false;
}

void JsonWriter::close(char bracket)
{
    *room(1) = bracket;
    ++m_size;
    m_needsComma = true;
}

} // namespace es
