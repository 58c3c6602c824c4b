#include "quickjson.h"

#include <simdjson.h>

namespace es {
namespace {

constexpr std::size_t longestSmallText = 16 * limits::kibibyte;
/// Larger objects go to the general parser, since here each key is compared with all earlier keys.
constexpr std::size_t mostSmallMembers = 32;

bool convertElement(simdjson::dom::element element, int levelsLeft, Json &value);

bool convertObject(simdjson::dom::object object, int levelsLeft, Json &value)
{
    if (object.size() > mostSmallMembers)
        return false;
    value = Json(Json::value_t::object);
    auto &members = value.get_ref<Json::object_t &>();
    members.reserve(object.size());
    for (const auto [key, element] : object) {
        if (hasMember(value, key)
            || !convertElement(element, levelsLeft, members.emplace_back(key, nullptr).second))
            return false;
    }
    return true;
}

bool convertList(simdjson::dom::array list, int levelsLeft, Json &value)
{
    value = Json(Json::value_t::array);
    auto &items = value.get_ref<Json::array_t &>();
    items.reserve(list.size());
    for (const simdjson::dom::element element : list) {
        if (!convertElement(element, levelsLeft, items.emplace_back()))
            return false;
    }
    return true;
}

bool convertElement(simdjson::dom::element element, int levelsLeft, Json &value)
{
    using Type = simdjson::dom::element_type;
    switch (element.type()) {
    case Type::OBJECT:
        return levelsLeft > 0 && convertObject(element.get_object().value_unsafe(), levelsLeft - 1, value);
    case Type::ARRAY:
        return levelsLeft > 0 && convertList(element.get_array().value_unsafe(), levelsLeft - 1, value);
    case Type::STRING:
        value = element.get_string().value_unsafe();
        return true;
    case Type::INT64:
    case Type::UINT64:
        value = element.is_uint64() ? Json(element.get_uint64().value_unsafe())
                                    : Json(element.get_int64().value_unsafe());
        return true;
    case Type::DOUBLE:
        value = element.get_double().value_unsafe();
        return true;
    case Type::BOOL:
        value = element.get_bool().value_unsafe();
        return true;
    default:
        return element.is_null();
    }
}

} // namespace

std::optional<Json> parseSmallJson(std::string_view text, int deepest)
{
    thread_local simdjson::dom::parser parser;
    simdjson::dom::element root;
    std::optional<Json> value(std::in_place);
    if (text.empty() || text.size() > longestSmallText
        || parser.parse(&text.front(), text.size()).get(root) != simdjson::SUCCESS
        || !convertElement(root, deepest, *value))
        value.reset();
    return value;
}

Json scalarsAt(std::string_view text, const std::string &pointer)
{
    thread_local simdjson::dom::parser parser(limits::mebibyte);
    simdjson::dom::object object;
    Json scalars = Json::object();
    if (!text.empty()
        && parser.parse(&text.front(), text.size()).at_pointer(pointer).get(object) == simdjson::SUCCESS
        && object.size() <= mostSmallMembers) {
        for (const auto [key, element] : object) {
            if (!convertElement(element, 0, scalars[std::string(key)]))
                scalars.erase(std::string(key));
        }
        return scalars;
    }
    // Only the general parser reads integers beyond 64 bits.
    const Json whole = parseJson(text).value_or(nullptr);
    const Json::json_pointer place(pointer);
    if (!whole.contains(place) || !whole[place].is_object())
        return nullptr;
    for (const auto &[key, value] : membersOf(whole[place])) {
        if (!value.is_structured())
            scalars.get_ref<Json::object_t &>().emplace_back(key, value);
    }
    return scalars;
}

} // namespace es
