#include "jsonwriter.h"

#include "text.h"

#include <QByteArrayView>

#include <array>
#include <charconv>
#include <cmath>

namespace es {

void JsonWriter::integer(std::int64_t value)
{
    std::array<char, 24> digits{};
    raw({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr});
}

void JsonWriter::number(double value)
{
    if (!std::isfinite(value)) {
        null();
        return;
    }
    std::array<char, 32> digits{};
    const std::string_view written(digits.data(),
                                   std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
    raw(written);
    if (written.find_first_of(".e") == std::string_view::npos)
        m_text += ".0";
}

void JsonWriter::string(std::string_view value)
{
    if (!QByteArrayView(value).isValidUtf8()) {
        string(toQString(value).toStdString());
        return;
    }
    raw("\"");
    std::size_t plainFrom = 0;
    for (std::size_t position = 0; position < value.size(); ++position) {
        const auto byte = static_cast<unsigned char>(value[position]);
        if (byte >= 0x20 && byte != '"' && byte != '\\')
            continue;
        m_text += value.substr(plainFrom, position - plainFrom);
        plainFrom = position + 1;
        m_text += '\\';
        if (byte == '\n') {
            m_text += 'n';
        } else if (byte < 0x20) {
            m_text += byte < 0x10 ? "u000" : "u001";
            m_text += "0123456789abcdef"[byte & 0xfU];
        } else {
            m_text += static_cast<char>(byte);
        }
    }
    m_text += value.substr(plainFrom);
    m_text += '"';
}

void JsonWriter::key(std::string_view name)
{
    string(name);
    m_text += ':';
    m_needsComma = false;
}

void JsonWriter::raw(std::string_view json)
{
    if (m_needsComma)
        m_text += ',';
    m_text += json;
    m_needsComma = true;
}

void JsonWriter::rawMembers(std::string_view object)
{
    if (object.size() > 2)
        raw(object.substr(1, object.size() - 2));
}

void JsonWriter::open(char bracket)
{
    raw({&bracket, 1});
    m_needsComma = false;
}

void JsonWriter::close(char bracket)
{
    m_text += bracket;
    m_needsComma = true;
}

} // namespace es
