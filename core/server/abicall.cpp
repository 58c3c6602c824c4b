#include "abicall.h"

#include <limits>

namespace es {
namespace {

// An es_value is a Json in disguise. Nothing here may throw, because it is called through C.

const Json &unwrap(const es_value *value)
{
    return *reinterpret_cast<const Json *>(value);
}

const es_value *wrap(const Json &value)
{
    return reinterpret_cast<const es_value *>(&value);
}

es_text lend(const std::string *text)
{
    return text ? es_text{text->data(), text->size()} : es_text{"", 0};
}

const Json::object_t::value_type *entryAt(const es_value *map, std::size_t index)
{
    const auto *members = unwrap(map).get_ptr<const Json::object_t *>();
    return members && index < members->size() ? members->data() + index : nullptr;
}

int readInteger(const es_value *value, std::int64_t *result)
{
    const Json &number = unwrap(value);
    constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
    if (!number.is_number_integer() || (number.is_number_unsigned() && number.get<std::uint64_t>() > largest))
        return 0;
    *result = number.get<std::int64_t>();
    return 1;
}

double readNumber(const es_value *value)
{
    const Json &number = unwrap(value);
    if (isBigInteger(number))
        return static_cast<double>(approximateValueOf(number));
    return number.is_number() ? number.get<double>() : 0;
}

const es_value *itemAt(const es_value *container, std::size_t index)
{
    if (const auto *entry = entryAt(container, index))
        return wrap(entry->second);
    const Json &list = unwrap(container);
    return list.is_array() && index < list.size() ? wrap(list[index]) : nullptr;
}

es_text keyAt(const es_value *map, std::size_t index)
{
    const auto *entry = entryAt(map, index);
    return lend(entry ? &entry->first : nullptr);
}

const es_value *memberNamed(const es_value *map, es_text key)
{
    const std::string_view name(key.data, key.size);
    return hasMember(unwrap(map), name) ? wrap(member(unwrap(map), name)) : nullptr;
}

constexpr es_host hostFunctions{
    .is_null = [](const es_value *value) -> int { return unwrap(value).is_null(); },
    .read_boolean = [](const es_value *value) -> int { return unwrap(value) == true; },
    .read_integer = readInteger,
    .read_number = readNumber,
    .read_text = [](const es_value *value) { return lend(unwrap(value).get_ptr<const std::string *>()); },
    .count = [](const es_value *value) { return unwrap(value).is_structured() ? unwrap(value).size() : 0; },
    .item = itemAt,
    .key = keyAt,
    .member = memberNamed,
    .write_null = [](es_sink *sink) { sink->json.null(); },
    .write_boolean = [](es_sink *sink, int value) { sink->json.boolean(value != 0); },
    .write_integer = [](es_sink *sink, std::int64_t value) { sink->json.integer(value); },
    .write_number = [](es_sink *sink, double value) { sink->json.number(value); },
    .write_text = [](es_sink *sink, es_text text) { sink->json.string({text.data, text.size}); },
    .write_key = [](es_sink *sink, es_text key) { sink->json.key({key.data, key.size}); },
    .begin_list = [](es_sink *sink) { sink->json.beginList(); },
    .end_list = [](es_sink *sink) { sink->json.endList(); },
    .begin_map = [](es_sink *sink) { sink->json.beginMap(); },
    .end_map = [](es_sink *sink) { sink->json.endMap(); },
};

} // namespace

AbiCall::AbiCall(const Json *input)
    : m_call{&hostFunctions, input ? wrap(*input) : nullptr, &m_output, &m_metadata, &m_error, 0, 0.0, 0, 0}
{
}

std::string AbiCall::takeMetadata()
{
    std::string metadata = m_metadata.json.take();
    return metadata.empty() ? "{}" : std::move(metadata);
}

std::string AbiCall::takeError()
{
    const std::string message = stringOf(parseJson(std::string_view(m_error.json.take())).value_or(nullptr));
    return message.empty() ? "The environment failed and gave no reason" : message;
}

} // namespace es
