#pragma once

#include "limits.h"
#include "result.h"

#include <QStringList>

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace es {

/// Keeps the order of keys, and 1.0 apart from 1. Beware that `Json{x}` is a list holding x.
using Json = nlohmann::ordered_json;

/// An integer beyond 64 bits keeps its digits as a binary value, which JSON has no other use for. It is
/// written as the number that it is.
Json bigInteger(std::string_view digits);
inline bool isBigInteger(const Json &value)
{
    return value.is_binary();
}
/// The nearest number to one.
long double approximateValueOf(const Json &bigInteger);
/// For a parser that refuses them: JSON with each such integer as a text.
std::string withBigIntegersAsTexts(std::string_view json);

/// Parses in linear time and refuses nesting past `deepest`. Of two equal keys the last wins.
Result<Json> parseJson(std::string_view text, int deepest = limits::nesting);
Result<Json> parseJson(const QString &text);

/// Compact, or indented by `indent`. Invalid UTF-8 is replaced, never thrown on.
std::string dumpJson(const Json &value, int indent = -1);
QString jsonText(const Json &value, int indent = -1);

/// The member `key`, or null if `object` lacks it or is no object. For replies that cannot be trusted.
const Json &member(const Json &object, std::string_view key);
bool hasMember(const Json &object, std::string_view key);
/// Empty for a value of another kind.
const Json::array_t &itemsOf(const Json &list);
const Json::object_t &membersOf(const Json &object);

/// Finds many members of one object. member() alone would take quadratic time for a large one.
class MemberIndex
{
public:
    explicit MemberIndex(const Json &object) : m_object(object.get_ref<const Json::object_t &>()) {}

    /// Null if there is none. It looks at `likelyPosition` first.
    const Json *find(std::string_view key, std::size_t likelyPosition);

private:
    const Json::object_t &m_object;
    std::unordered_map<std::string_view, const Json *> m_byKey;
};

/// A text's own characters, or nothing for any other value.
std::string stringOf(const Json &value);
QString textOf(const Json &value);
/// The same, and any other value as JSON.
QString plainText(const Json &value);
bool isEmptyText(const Json &value);

Json jsonList(const QStringList &texts);

/// Equality as JSON means it: the order of keys does not count, and 1 equals 1.0.
bool sameJson(const Json &left, const Json &right);

} // namespace es
