#include "validator.h"

#include "coercion.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <variant>

namespace es {
namespace {

/// Equal for values that sameJson() takes for equal, such as 1 and 1.0, or objects in another order.
std::size_t hashOfValue(const Json &value)
{
    if (!value.is_structured())
        return value.is_number() ? qHash(value.get<double>()) : std::hash<Json>()(value);
    std::size_t hash = 0;
    for (const Json &item : itemsOf(value))
        hash = qHashMulti(0, hash, hashOfValue(item));
    for (const auto &[key, inner] : membersOf(value))
        hash += qHashMulti(0, std::hash<std::string>()(key), hashOfValue(inner));
    return hash;
}

bool repeatsAnItem(const Json &list)
{
    const auto hash = [](const Json *item) { return hashOfValue(*item); };
    const auto equal = [](const Json *left, const Json *right) { return sameJson(*left, *right); };
    std::unordered_set<const Json *, decltype(hash), decltype(equal)> seen;
    return !std::ranges::all_of(list, [&](const Json &item) { return seen.insert(&item).second; });
}

/// A value as Python prints it, which is how Pydantic names choices and bounds.
std::string pythonText(const Json &value)
{
    if (value.is_string())
        return '\'' + stringOf(value) + '\'';
    if (value.is_boolean())
        return value.get<bool>() ? "True" : "False";
    if (value.is_null())
        return "None";
    std::string text = dumpJson(value);
    if (text.ends_with(".0"))
        text.resize(text.size() - 2);
    return text;
}

/// Wide enough to hold every 64-bit integer exactly, signed or not.
long double exactNumber(const Json &number)
{
    if (isBigInteger(number))
        return approximateValueOf(number);
    if (number.is_number_unsigned())
        return static_cast<long double>(number.get<std::uint64_t>());
    return number.is_number_integer() ? static_cast<long double>(number.get<std::int64_t>())
                                      : number.get<double>();
}

class Validator
{
public:
    Violations violations;

    /// `slot` is `value` itself when it may be converted, and null for a strict check.
    void check(const Schema &schema, const Json &value, Json *slot)
    {
        // References can loop, or fan out without end, while consuming none of the value.
        constexpr int maxDepth = 4 * limits::nesting;
        constexpr int maxBranches = 1'000'000;
        if (m_depth == maxDepth || m_branches > maxBranches) {
            m_branches = maxBranches + 1;
            report("recursion_loop", "Recursion error - cyclic reference detected", value);
            return;
        }
        ++m_depth;
        if (schema.rejectsAll)
            report("extra_forbidden", "Extra inputs are not permitted", value);
        else if (schema.choices && schema.types.size() == 1 && schema.allows(JsonType::String))
            checkValue(schema, value, value, slot);
        else
            checkTyped(schema, value, slot);
        --m_depth;
    }

private:
    static bool hasType(const Schema &schema, const Json &value, bool lenient)
    {
        if (isBigInteger(value))
            return schema.allows(JsonType::Integer) || schema.allows(JsonType::Number);
        if (value.is_number()) {
            // When lenient, 2.0 goes on to be converted, so that an integer field always holds an integer.
            const bool whole = value.is_number_integer()
                               || (!lenient && std::trunc(value.get<double>()) == value.get<double>());
            return schema.allows(JsonType::Number) || (whole && schema.allows(JsonType::Integer));
        }
        return schema.allows(value.is_string()    ? JsonType::String
                             : value.is_object()  ? JsonType::Object
                             : value.is_array()   ? JsonType::Array
                             : value.is_boolean() ? JsonType::Boolean
                                                  : JsonType::Null);
    }

    void checkTyped(const Schema &schema, const Json &value, Json *slot)
    {
        if (hasType(schema, value, slot != nullptr)) {
            checkValue(schema, value, value, slot);
            return;
        }
        const auto converted =
            slot ? convertLeniently(value, schema.types[0]) : tl::unexpected(typeMismatch(schema.types[0]));
        if (!converted) {
            report(converted.error().type, converted.error().message, value);
            return;
        }
        const Json input = std::exchange(*slot, *converted);
        checkValue(schema, *slot, input, slot);
    }

    void checkValue(const Schema &schema, const Json &value, const Json &input, Json *slot)
    {
        if (schema.choices)
            checkChoice(*schema.choices, value, input);
        if (value.is_number() || isBigInteger(value))
            checkNumber(schema, exactNumber(value), input);
        else if (value.is_string())
            checkString(schema, value);
        else if (value.is_array())
            checkArray(schema, value, slot);
        else if (value.is_object())
            checkObject(schema, value, slot);
        checkCombinations(schema, value, slot);
    }

    void checkChoice(const std::vector<Json> &choices, const Json &value, const Json &input)
    {
        if (std::ranges::any_of(choices, [&](const Json &choice) { return sameJson(choice, value); }))
            return;
        std::string expected;
        for (std::size_t index = 0; index < choices.size(); ++index) {
            if (index > 0)
                expected += index + 1 == choices.size() ? " or " : ", ";
            expected += pythonText(choices[index]);
        }
        report("literal_error", "Input should be " + expected, input, "expected", expected);
    }

    void checkNumber(const Schema &schema, long double number, const Json &input)
    {
        const auto bound = [&](const std::optional<Json> &limit, auto holds, const char *type,
                               const char *relation, const char *key) {
            if (limit && !holds(number, exactNumber(*limit)))
                report(type, std::string("Input should be ") + relation + ' ' + pythonText(*limit), input,
                       key, *limit);
        };
        const auto isMultiple = [](long double value, long double unit) {
            return unit <= 0 || std::abs(value / unit - std::round(value / unit)) < 1e-9L;
        };
        bound(schema.minimum, std::greater_equal(), "greater_than_equal", "greater than or equal to", "ge");
        bound(schema.maximum, std::less_equal(), "less_than_equal", "less than or equal to", "le");
        bound(schema.exclusiveMinimum, std::greater(), "greater_than", "greater than", "gt");
        bound(schema.exclusiveMaximum, std::less(), "less_than", "less than", "lt");
        bound(schema.multipleOf, isMultiple, "multiple_of", "a multiple of", "multiple_of");
    }

    void checkSize(const Json &value, std::size_t size, std::optional<std::size_t> least,
                   std::optional<std::size_t> most)
    {
        const bool tooShort = least && size < *least;
        if (!tooShort && !(most && size > *most))
            return;
        const std::size_t limit = tooShort ? *least : *most;
        const bool isText = value.is_string();
        QString message = compose("%1 should have at %2 %3",
                                  isText             ? "String"
                                  : value.is_array() ? "List"
                                                     : "Dictionary",
                                  tooShort ? "least" : "most",
                                  counted(static_cast<qint64>(limit), isText ? "character" : "item"));
        if (!isText)
            message += compose(" after validation, not %1", size);
        report(std::string(isText ? "string_" : "") + (tooShort ? "too_short" : "too_long"),
               message.toStdString(), value, tooShort ? "min_length" : "max_length", limit);
    }

    void checkString(const Schema &schema, const Json &value)
    {
        if (schema.minLength || schema.maxLength) {
            const auto startsCodePoint = [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; };
            checkSize(value, std::ranges::count_if(value.get_ref<const std::string &>(), startsCodePoint),
                      schema.minLength, schema.maxLength);
        }
        if (schema.pattern && !schema.pattern->match(textOf(value)).hasMatch()) {
            const std::string pattern = schema.pattern->pattern().toStdString();
            report("string_pattern_mismatch", "String should match pattern '" + pattern + '\'', value,
                   "pattern", pattern);
        }
    }

    void checkArray(const Schema &schema, const Json &list, Json *slot)
    {
        checkSize(list, list.size(), schema.minItems, schema.maxItems);
        for (std::size_t index = 0; index < list.size(); ++index) {
            if (const Schema *item =
                    index < schema.prefixItems.size() ? schema.prefixItems[index] : schema.items)
                checkPart(index, *item, list[index], slot);
        }
        if (schema.contains
            && std::ranges::none_of(list, [&](const Json &item) { return fits(*schema.contains, item); }))
            report("contains", "List should contain a matching item", list);
        if (schema.uniqueItems && repeatsAnItem(list))
            report("unique_items", "List should not repeat an item", list);
    }

    void checkObject(const Schema &schema, const Json &object, Json *slot)
    {
        // Declared fields first, in their order: Pydantic reports them that way.
        for (const Schema::Property &property : schema.properties) {
            if (const auto found = object.find(property.name); found != object.end())
                checkPart(property.name, *property.schema, *found, slot);
            else if (schema.isRequired(property.name))
                reportMissing(property.name, object);
        }
        for (const std::string &name : schema.required) {
            if (!schema.property(name) && !hasMember(object, name))
                reportMissing(name, object);
        }
        for (const auto &[name, value] : object.get_ref<const Json::object_t &>()) {
            bool declared = schema.property(name) != nullptr;
            for (const Schema::PatternProperty &property : schema.patternProperties) {
                if (property.pattern.match(toQString(name)).hasMatch()) {
                    declared = true;
                    checkPart(name, *property.schema, value, slot);
                }
            }
            if (!declared && schema.additionalProperties)
                checkPart(name, *schema.additionalProperties, value, slot);
            if (schema.propertyNames)
                checkPart(name, *schema.propertyNames, Json(name), nullptr);
        }
        for (const Schema::Property &dependent : schema.dependents) {
            if (hasMember(object, dependent.name))
                checkBranch(*dependent.schema, object, slot);
        }
        checkSize(object, object.size(), schema.minProperties, schema.maxProperties);
    }

    void checkCombinations(const Schema &schema, const Json &value, Json *slot)
    {
        for (const Schema *part : schema.allOf)
            checkBranch(*part, value, slot);
        if (const Schema *optional = schema.optionalValue()) {
            if (!value.is_null())
                checkBranch(*optional, value, slot);
        } else if (!schema.anyOf.empty() && countFitting(schema.anyOf, value, slot) == 0) {
            report("union", "Input should fit one of the allowed forms", value);
        }
        if (!schema.oneOf.empty() && countFitting(schema.oneOf, value, slot) != 1)
            report("union", "Input should fit exactly one of the allowed forms", value);
        if (schema.negated && fits(*schema.negated, value))
            report("not", "Input has a form that is not allowed", value);
        if (schema.condition) {
            if (const Schema *next = fits(*schema.condition, value) ? schema.whenTrue : schema.whenFalse)
                checkBranch(*next, value, slot);
        }
    }

    /// A value is converted only if no branch takes it as it is.
    std::ptrdiff_t countFitting(const std::vector<const Schema *> &branches, const Json &value, Json *slot)
    {
        const auto exact =
            std::ranges::count_if(branches, [&](const Schema *one) { return fits(*one, value); });
        if (exact > 0 || !slot)
            return exact;
        for (const Schema *branch : branches) {
            Json converted = value;
            if (fits(*branch, converted, &converted)) {
                *slot = std::move(converted);
                return 1;
            }
        }
        return 0;
    }

    bool fits(const Schema &schema, const Json &value, Json *slot = nullptr)
    {
        const std::optional<bool> outer = std::exchange(m_trialFits, true);
        checkBranch(schema, value, slot);
        return *std::exchange(m_trialFits, outer);
    }

    void checkBranch(const Schema &schema, const Json &value, Json *slot)
    {
        ++m_branches;
        check(schema, value, slot);
    }

    using Segment = std::variant<std::string_view, std::size_t>;

    void checkPart(Segment segment, const Schema &schema, const Json &part, const Json *parentSlot)
    {
        m_location.push_back(segment);
        const int branchesOfParent = std::exchange(m_branches, 0);
        // A part of a value that may be converted is not const either.
        check(schema, part, parentSlot ? const_cast<Json *>(&part) : nullptr);
        m_branches = branchesOfParent;
        m_location.pop_back();
    }

    void reportMissing(std::string_view name, const Json &object)
    {
        m_location.emplace_back(name);
        report("missing", "Field required", object);
        m_location.pop_back();
    }

    void report(std::string_view type, std::string_view message, const Json &input, const char *key = nullptr,
                const Json &limit = {})
    {
        constexpr std::size_t maxViolations = 100;
        if (m_trialFits) {
            m_trialFits = false;
            return;
        }
        if (violations.size() == maxViolations)
            return;
        Json location = Json::array();
        for (const Segment &segment : m_location)
            std::visit([&](auto step) { location.push_back(step); }, segment);
        violations.push_back(violation(type, std::move(location), message, input));
        if (key)
            violations.back()["ctx"][key] = limit;
    }

    std::vector<Segment> m_location;
    /// Set while a branch is only being tried, and nothing is to be reported.
    std::optional<bool> m_trialFits;
    int m_depth = 0;
    int m_branches = 0;
};

} // namespace

Violations validate(const Schema &schema, const Json &value)
{
    Validator validator;
    validator.check(schema, value, nullptr);
    return std::move(validator.violations);
}

Violations validateLeniently(const Schema &schema, Json &value)
{
    Validator validator;
    validator.check(schema, value, &value);
    return std::move(validator.violations);
}

Json violation(std::string_view type, Json location, std::string_view message, Json input)
{
    Json entry;
    entry["type"] = type;
    entry["loc"] = std::move(location);
    entry["msg"] = message;
    entry["input"] = std::move(input);
    return entry;
}

QString describeViolations(const Json &violations)
{
    QStringList lines;
    for (const Json &entry : violations) {
        QString path;
        for (const Json &segment : member(entry, "loc")) {
            if (segment.is_string())
                path += (path.isEmpty() ? "" : ".") + textOf(segment);
            else
                path += '[' + jsonText(segment) + ']';
        }
        lines.append((path.isEmpty() ? path : path + ": ") + textOf(member(entry, "msg")));
    }
    return lines.join("; ");
}

} // namespace es
