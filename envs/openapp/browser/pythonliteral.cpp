#include "pythonliteral.h"

namespace es::openapp {
namespace {

QString escaped(char32_t character, QChar quote)
{
    switch (character) {
    case '\\':
        return "\\\\";
    case '\n':
        return "\\n";
    case '\r':
        return "\\r";
    case '\t':
        return "\\t";
    default:
        break;
    }
    if (character == static_cast<char32_t>(quote.unicode()))
        return QString('\\') + quote;
    const QChar::Category category = QChar::category(character);
    if (character == ' ' || category < QChar::Separator_Space || category > QChar::Other_NotAssigned)
        return QString::fromUcs4(&character, 1);
    const auto [prefix, digits] = character <= 0xff     ? std::pair("\\x", 2)
                                  : character <= 0xffff ? std::pair("\\u", 4)
                                                        : std::pair("\\U", 8);
    return prefix + QString::number(character, 16).rightJustified(digits, '0');
}

} // namespace

QString pythonLiteral(const QString &text)
{
    const QChar quote = text.contains('\'') && !text.contains('"') ? '"' : '\'';
    QString literal(quote);
    for (const char32_t character : text.toUcs4())
        literal += escaped(character, quote);
    return literal + quote;
}

QString pythonLiteral(const Json &value)
{
    if (value.is_string())
        return pythonLiteral(textOf(value));
    if (value.is_boolean())
        return value == true ? "True" : "False";
    return value.is_null() ? "None" : jsonText(value);
}

} // namespace es::openapp
