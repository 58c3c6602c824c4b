#include "compare.h"

#include "core/base/text.h"

namespace es {
namespace {

QString brief(const Json &value)
{
    return shortened(jsonText(value), 80);
}

bool isId(std::string_view key)
{
    return key == "episode_id" || key == "session_id" || key == "request_id";
}

std::optional<Difference> differenceOfMembers(const Json &expected, const Json &actual, const QString &path)
{
    const auto below = [&](const std::string &key) {
        return (path.isEmpty() ? path : path + '.') + toQString(key);
    };
    for (const auto &[key, value] : expected.get_ref<const Json::object_t &>()) {
        if (isId(key))
            continue;
        if (!hasMember(actual, key))
            return Difference{below(key), brief(value), "nothing"};
        if (auto difference = firstDifference(value, member(actual, key), below(key)))
            return difference;
    }
    for (const auto &[key, value] : actual.get_ref<const Json::object_t &>()) {
        if (!isId(key) && !hasMember(expected, key))
            return Difference{below(key), "nothing", brief(value)};
    }
    return std::nullopt;
}

} // namespace

std::optional<Difference> firstDifference(const Json &expected, const Json &actual, const QString &path)
{
    if (sameJson(expected, actual))
        return std::nullopt;
    if (expected.is_object() && actual.is_object())
        return differenceOfMembers(expected, actual, path);
    if (!expected.is_array() || !actual.is_array() || expected.size() != actual.size())
        return Difference{path, brief(expected), brief(actual)};
    for (std::size_t index = 0; index < expected.size(); ++index) {
        if (auto difference = firstDifference(expected[index], actual[index], compose("%1[%2]", path, index)))
            return difference;
    }
    return std::nullopt;
}

} // namespace es
