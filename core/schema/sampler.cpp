#include "sampler.h"

#include "patternsampler.h"
#include "validator.h"

#include <algorithm>
#include <cmath>

namespace es {
namespace {

/// Bounds one draw from a schema that contains itself several times over.
constexpr int drawBudget = 100'000;

class Sampler
{
public:
    Sampler(envstudio::Random &random, const Suggest &suggest) : m_random(random), m_suggest(suggest) {}

    int spent() const { return drawBudget - m_budget; }

    Json draw(const Schema &node, const std::string &field = {}, int depth = 0)
    {
        constexpr int maxDepth = 16;
        const Schema &schema = node.shape();
        if (depth == maxDepth || --m_budget < 0)
            return nullptr;
        if (std::optional<Json> suggested = m_suggest ? m_suggest(field, node) : std::nullopt)
            return std::move(*suggested);
        if (schema.choices && !schema.choices->empty())
            return m_random.pick(*schema.choices);
        if (const auto &branches = schema.anyOf.empty() ? schema.oneOf : schema.anyOf; !branches.empty())
            return draw(*m_random.pick(branches), field, depth + 1);

        const JsonType untyped = schema.properties.empty() ? JsonType::String : JsonType::Object;
        switch (schema.types.empty() ? untyped : m_random.pick(schema.types)) {
        case JsonType::Null:
            break;
        case JsonType::Boolean:
            return m_random.chance(0.5);
        case JsonType::Integer:
            return integer(schema);
        case JsonType::Number: {
            const auto [low, high] = range(schema);
            return low + m_random.fraction() * (high - low);
        }
        case JsonType::String:
            return text(schema);
        case JsonType::Array:
            return list(schema, field, depth);
        case JsonType::Object:
            return object(schema, depth);
        }
        return nullptr;
    }

private:
    static std::pair<double, double> range(const Schema &schema)
    {
        constexpr double openSpan = 100;
        constexpr double largest = 0x1p62;
        const auto &lower = schema.minimum ? schema.minimum : schema.exclusiveMinimum;
        const auto &upper = schema.maximum ? schema.maximum : schema.exclusiveMaximum;
        const double low = lower ? lower->get<double>() : upper ? upper->get<double>() - openSpan : 0.0;
        const double high = upper ? upper->get<double>() : low + openSpan;
        return {std::clamp(low, -largest, largest), std::clamp(high, -largest, largest)};
    }

    std::int64_t integer(const Schema &schema)
    {
        const double unit = std::max(1.0, schema.multipleOf ? schema.multipleOf->get<double>() : 1.0);
        const auto [low, high] = range(schema);
        const auto first = static_cast<std::int64_t>(std::ceil(low / unit));
        const auto last = std::max(first, static_cast<std::int64_t>(std::floor(high / unit)));
        return static_cast<std::int64_t>(
            std::clamp(static_cast<double>(m_random.between(first, last)) * unit, -0x1p62, 0x1p62));
    }

    std::size_t size(std::optional<std::size_t> least, std::optional<std::size_t> most, std::size_t spread)
    {
        constexpr std::size_t largest = 10'000;
        const std::size_t low = std::min(least.value_or(0), largest);
        const std::size_t high = std::clamp(most.value_or(low + spread), low, low + spread);
        return m_random.between(static_cast<std::int64_t>(low), static_cast<std::int64_t>(high));
    }

    std::string text(const Schema &schema)
    {
        constexpr int costOfPattern = 50;
        if (schema.pattern) {
            m_budget -= costOfPattern;
            return textForPattern(schema.pattern->pattern(), m_random).toStdString();
        }
        std::string letters(size(schema.minLength, schema.maxLength, 12), 'a');
        for (char &letter : letters)
            letter = static_cast<char>(m_random.between('a', 'z'));
        return letters;
    }

    Json list(const Schema &schema, const std::string &field, int depth)
    {
        Json items = Json::array();
        const std::size_t count = size(schema.minItems, schema.maxItems, 3);
        for (std::size_t index = 0; index < count; ++index) {
            const Schema *item = index < schema.prefixItems.size() ? schema.prefixItems[index] : schema.items;
            items.push_back(item ? draw(*item, field, depth + 1) : Json(index));
        }
        return items;
    }

    Json object(const Schema &schema, int depth)
    {
        Json members = Json::object();
        for (const Schema::Property &property : schema.properties) {
            // Pydantic needs a union's tag, although its schema gives that a default.
            const auto &choices = property.schema->shape().choices;
            if (schema.isRequired(property.name) || (choices && choices->size() == 1)
                || (property.name != "metadata" && m_random.chance(0.5)))
                members[property.name] = draw(*property.schema, property.name, depth + 1);
        }
        return members;
    }

    envstudio::Random &m_random;
    const Suggest &m_suggest;
    int m_budget = drawBudget;
};

} // namespace

std::optional<Json> sample(const Schema &schema, envstudio::Random &random, const Suggest &suggest)
{
    // Drawing ignores the rarer keywords, so each draw is checked.
    constexpr int attempts = 100;
    for (int attempt = 0, spent = 0; attempt < attempts && spent < 3 * drawBudget; ++attempt) {
        Sampler sampler(random, suggest);
        Json value = sampler.draw(schema);
        spent += sampler.spent();
        if (validate(schema, value).empty())
            return std::make_optional<Json>(std::move(value));
    }
    return std::nullopt;
}

} // namespace es
