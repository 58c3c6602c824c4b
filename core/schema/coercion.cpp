#include "coercion.h"

#include <cmath>

namespace es {
namespace {

using Converted = tl::expected<Json, TypeMismatch>;

Converted mismatch(const char *type, const char *message)
{
    return tl::unexpected(TypeMismatch{type, message});
}

/// Python reads "1_000" as a number, and ignores space around it.
QString numeral(const Json &value)
{
    static const QRegularExpression separator("(?<=[0-9])_(?=[0-9])");
    return textOf(value).trimmed().remove(separator);
}

Converted toInteger(const Json &value)
{
    const auto tooLarge = [] {
        return mismatch("int_parsing_size",
                        "Unable to parse input string as an integer, exceeded maximum size");
    };
    if (value.is_boolean())
        return Json(value.get<bool>() ? 1 : 0);
    if (value.is_number()) {
        const auto number = value.get<double>();
        if (std::trunc(number) != number) {
            return mismatch("int_from_float",
                            "Input should be a valid integer, got a number with a fractional part");
        }
        return std::abs(number) < 0x1p63 ? Json(static_cast<std::int64_t>(number)) : tooLarge();
    }
    static const QRegularExpression whole(R"(\A([+-]?[0-9]+)(\.0+)?\z)");
    const QRegularExpressionMatch match = whole.match(numeral(value));
    if (!match.hasMatch())
        return mismatch("int_parsing",
                        "Input should be a valid integer, unable to parse string as an integer");
    static const QRegularExpression lead(R"(\A\+|(?<!\d)0+(?=\d))");
    return parseJson(match.captured(1).remove(lead)).value_or(nullptr);
}

Converted toNumber(const Json &value)
{
    if (value.is_boolean())
        return Json(value.get<bool>() ? 1.0 : 0.0);
    bool parsed = false;
    const double number = numeral(value).toDouble(&parsed);
    if (!parsed)
        return mismatch("float_parsing",
                        "Input should be a valid number, unable to parse string as a number");
    return std::isfinite(number) ? Json(number)
                                 : mismatch("finite_number", "Input should be a finite number");
}

Converted toBoolean(const Json &value)
{
    const QString word = textOf(value).toLower();
    if (value == 1 || QStringList{"1", "on", "t", "true", "y", "yes"}.contains(word))
        return Json(true);
    if (value == 0 || QStringList{"0", "off", "f", "false", "n", "no"}.contains(word))
        return Json(false);
    if (value.is_number_float() && std::trunc(value.get<double>()) != value.get<double>())
        return tl::unexpected(typeMismatch(JsonType::Boolean));
    return mismatch("bool_parsing", "Input should be a valid boolean, unable to interpret input");
}

} // namespace

TypeMismatch typeMismatch(JsonType wanted)
{
    switch (wanted) {
    case JsonType::Null:
        return {"none_required", "Input should be None"};
    case JsonType::Boolean:
        return {"bool_type", "Input should be a valid boolean"};
    case JsonType::Integer:
        return {"int_type", "Input should be a valid integer"};
    case JsonType::Number:
        return {"float_type", "Input should be a valid number"};
    case JsonType::String:
        return {"string_type", "Input should be a valid string"};
    case JsonType::Array:
        return {"list_type", "Input should be a valid list"};
    case JsonType::Object:
        break;
    }
    return {"dict_type", "Input should be a valid dictionary"};
}

Converted convertLeniently(const Json &value, JsonType wanted)
{
    if (!value.is_null() && !value.is_structured()) {
        if (wanted == JsonType::Integer)
            return toInteger(value);
        if (wanted == JsonType::Number)
            return toNumber(value);
        if (wanted == JsonType::Boolean)
            return toBoolean(value);
    }
    return tl::unexpected(typeMismatch(wanted));
}

} // namespace es
