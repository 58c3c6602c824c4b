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

/// Stores the digits of an integer beyond 64 bits as a binary value, a type that JSON text never produces.
/// The value is serialised as a plain number.
Json bigInteger(std::string_view digits);
inline bool isBigInteger(const Json &value)
{
    return value.is_binary();
}
/// Returns the floating-point number nearest to a bigInteger().
long double approximateValueOf(const Json &bigInteger);
/// Rewrites each integer beyond 64 bits as a string, for parsers that reject such integers.
std::string withBigIntegersAsTexts(std::string_view json);

/// Parses in linear time and refuses nesting past `deepest`. Of two equal keys the last wins.
Result<Json> parseJson(std::string_view text, int deepest = limits::nesting);
Result<Json> parseJson(const QString &text);

/// Serialises compactly, or indented by `indent`. Invalid UTF-8 is replaced instead of throwing.
std::string dumpJson(const Json &value, int indent = -1);
QString jsonText(const Json &value, int indent = -1);

/// The member `key`, or null if `object` lacks it or is no object. For replies that cannot be trusted.
const Json &member(const Json &object, std::string_view key);
bool hasMember(const Json &object, std::string_view key);
/// These return an empty container if the value has another type.
const Json::array_t &itemsOf(const Json &list);
const Json::object_t &membersOf(const Json &object);

/// Finds many members of one object. member() alone would take quadratic time for a large one.
class MemberIndex
{
public:
    explicit MemberIndex(const Json &object) : m_object(object.get_ref<const Json::object_t &>()) {}

    /// Returns the member `key`, or null if there is none. Checks `likelyPosition` first.
    const Json *find(std::string_view key, std::size_t likelyPosition);

private:
    const Json::object_t &m_object;
    std::unordered_map<std::string_view, const Json *> m_byKey;
};

/// These return the content of a JSON string, or an empty string for any other value.
std::string stringOf(const Json &value);
QString textOf(const Json &value);
/// Returns the content of a JSON string, or any other value as JSON text.
QString plainText(const Json &value);
bool isEmptyText(const Json &value);

Json jsonList(const QStringList &texts);
QStringList textsOf(const Json &list);

/// Equality as JSON means it: the order of keys does not count, and 1 equals 1.0.
bool sameJson(const Json &left, const Json &right);

} // namespace es
