#include "textparts.h"

namespace es {

const Json &firstMember(const Json &object, std::initializer_list<const char *> names)
{
    static const Json none;
    for (const char *name : names) {
        if (const Json &value = member(object, name); !value.is_null())
            return value;
    }
    return none;
}

const Json &wordsOf(const Json &message)
{
    return firstMember(message, {"content", "text", "message"});
}

QString textOfParts(const Json &content, qsizetype length)
{
    if (!content.is_array())
        return content.is_null() ? QString() : excerpt(content, length, 2);
    QString text;
    for (auto part = content.begin(); part != content.end() && text.size() < length; ++part) {
        const Json &words = hasMember(*part, "text") ? member(*part, "text") : *part;
        text += (words.is_object() ? compose("[%1]", excerpt(member(words, "type"), longestPhrase))
                                   : excerpt(words, length - text.size()))
                + '\n';
    }
    return text.trimmed();
}

Json jsonInside(const Json &value)
{
    const auto *text = value.get_ptr<const std::string *>();
    const bool mayBeJson =
        text && std::ssize(*text) < heavyBytes && (text->starts_with('{') || text->starts_with('['));
    return mayBeJson ? parseJson(std::string_view(*text)).value_or(nullptr) : Json();
}

} // namespace es
