#include "actionmaker.h"

#include "core/base/text.h"
#include "core/schema/validator.h"
#include "core/server/publishedschemas.h"
#include "core/shapes/moves.h"
#include "core/shapes/pageactions.h"
#include "core/shapes/places.h"

namespace es {
namespace {

bool isWaitingTime(const std::string &field)
{
    static const QRegularExpression names("(^|_)(wait|sleep|delay|second|duration|timeout)s?($|_)",
                                          QRegularExpression::CaseInsensitiveOption);
    return toQString(field).contains(names);
}

std::vector<Json> edgesOf(const Schema &shape)
{
    std::vector<Json> edges{Json(0), Json(1), Json(-1)};
    for (const std::optional<Json> &bound : {shape.minimum, shape.maximum}) {
        if (bound)
            edges.push_back(shape.allows(JsonType::Integer) && !shape.allows(JsonType::Number)
                                ? Json(bound->get<std::int64_t>())
                                : *bound);
    }
    return edges;
}

bool isNumeric(const Schema &shape)
{
    return !shape.choices && !shape.types.empty()
           && (shape.allows(JsonType::Integer) || shape.allows(JsonType::Number));
}

Json withEmptyTexts(Json value, const Schema &schema)
{
    const Schema &shape = schema.shape();
    if (value.is_string() && isFreeText(shape) && ActionField{{}, schema}.choices().empty()
        && validate(schema, "").empty())
        return "";
    for (const Schema::Property &property : shape.properties) {
        if (hasMember(value, property.name))
            value[property.name] = withEmptyTexts(value[property.name], *property.schema);
    }
    return value;
}

} // namespace

ActionMaker::ActionMaker(const Description &description, std::vector<Tool> tools, std::uint64_t seed)
    : m_action(SchemaDocument::compileOrOpen(member(description.schemas, "action"))),
      m_tools(std::move(tools)),
      m_random(0),
      m_hasSchema(!description.isPlain() || !m_action.root().shape().properties.empty()
                  || !m_action.root().shape().oneOf.empty() || !m_action.root().shape().anyOf.empty()),
      m_usesTools(description.usesTools())
{
    reseed(seed);
}

void ActionMaker::reseed(std::uint64_t seed)
{
    m_random = envstudio::Random(~seed);
    m_seenIds.clear();
}

std::vector<ActionMaker::Tool> ActionMaker::toolsOf(const Json &listed)
{
    std::vector<Tool> tools;
    for (const Json &tool : listed)
        tools.push_back({stringOf(member(tool, "name")), argumentsOf(tool)});
    return tools;
}

std::optional<Json> ActionMaker::next(const Json &observation, Style style)
{
    constexpr std::size_t mostMoves = 1000;
    constexpr double shareOfKnown = 0.8;
    if (style != Style::Plain && style != Style::Edgy && looksLikeWebPage(observation)
        && takesPageActions(m_action.root()))
        return std::make_optional(
            madeUpPageAction(observation, style == Style::FirstLegal ? nullptr : &m_random));
    const std::vector<LegalMove> moves = style != Style::Plain && style != Style::Edgy && !m_usesTools
                                             ? legalMovesOf(observation, m_action.root(), mostMoves)
                                             : std::vector<LegalMove>();
    if (m_knowsFault && moves.empty() && !m_taken.empty() && m_random.chance(shareOfKnown))
        return std::make_optional<Json>(m_random.pick(m_taken));
    if (m_usesTools)
        return m_tools.empty() ? std::nullopt : callOf(m_random.pick(m_tools), observation, style);
    if (!m_hasSchema)
        return std::make_optional(Json::object());
    std::optional<Json> action = valueFor(m_action.root(), observation, style);
    if (action && action->is_object() && !moves.empty())
        action->update((style == Style::FirstLegal ? moves.front() : m_random.pick(moves)).fields);
    return action;
}

void ActionMaker::noteTaken(const Json &action)
{
    constexpr std::size_t most = 100;
    if (m_taken.size() < most && std::ranges::find(m_taken, action) == m_taken.end())
        m_taken.push_back(action);
}

std::optional<Json> ActionMaker::callOf(const Tool &tool, const Json &observation, Style style)
{
    std::optional<Json> arguments = valueFor(tool.arguments.root(), observation, style);
    if (!arguments)
        return std::nullopt;
    return std::make_optional(toolCall(tool.name, arguments->is_object() ? *arguments : Json::object()));
}

std::optional<Json> ActionMaker::valueFor(const Schema &schema, const Json &observation, Style style)
{
    const QString &docstring = schema.shape().description;
    std::optional<Json> value = sample(schema, m_random, [&](const std::string &field, const Schema &node) {
        return suggest({field, node, docstring}, observation, style);
    });
    // A field is often optional only because another kind of action does without it.
    for (const Schema::Property &property : schema.shape().properties) {
        if (style == Style::Plain || style == Style::Edgy || !value || !value->is_object()
            || !member(*value, property.name).is_null())
            continue;
        if (std::optional<Json> known = knownValue({property.name, *property.schema, docstring}, observation))
            (*value)[property.name] = std::move(*known);
    }
    return value;
}

std::vector<Json> ActionMaker::choicesFor(const std::string &field, const Schema &node) const
{
    return mapped<std::vector<Json>>(ActionField{field, node, m_action.root().description}.choices(),
                                     &Suggestion::value);
}

std::optional<Json> ActionMaker::knownValue(const ActionField &field, const Json &observation)
{
    const Schema &shape = field.schema.shape();
    if (shape.choices)
        return std::nullopt;
    if (const Suggestions named = field.choices(); !named.empty())
        return std::make_optional(m_random.pick(named).value);
    using enum PlaceName::Axis;
    const PlaceName::Axis axis = PlaceName::of(field.name).axis;
    const std::optional<WorldSize> world =
        axis != None && axis <= Column && isNumeric(shape) ? worldSizeIn(observation) : std::nullopt;
    if (world) {
        const bool isWidth = axis == X || axis == (world->order == WorldSize::Order::Pair ? Row : Column);
        const Json index = m_random.between(
            0, std::llround(std::ceil(isWidth ? world->size.width() : world->size.height())) - 1);
        return validate(shape, index).empty() ? std::make_optional(index) : std::nullopt;
    }
    Suggestions &ids = m_seenIds[field.name];
    if (Suggestions visible = field.idsIn(observation); !visible.empty())
        ids = std::move(visible);
    const Json id = ids.empty() ? Json() : m_random.pick(ids).value;
    return !id.is_null() && validate(shape, id).empty() ? std::make_optional(id) : std::nullopt;
}

std::optional<Json> ActionMaker::suggest(const ActionField &actionField, const Json &observation, Style style)
{
    constexpr double share = 0.7;
    constexpr double shareOfKnown = 0.9;
    const std::string &field = actionField.name;
    const Schema &node = actionField.schema;
    const Schema &shape = node.shape();
    const auto chosen = [](Json value) { return std::make_optional<Json>(std::move(value)); };
    if (style == Style::Edgy && node.optionalValue() && m_random.chance(1 - share))
        return chosen(nullptr);
    // A long wait would look like a hang.
    if (isNumeric(shape) && isWaitingTime(field) && m_random.chance(0.99))
        return chosen(shape.minimum.value_or(
            shape.exclusiveMinimum || toQString(field).contains("timeout", Qt::CaseInsensitive) ? 1 : 0));
    if (std::optional<Json> known = field.empty() ? std::nullopt : knownValue(actionField, observation);
        known
        && (style >= Style::Even || m_random.chance(style == Style::Edgy ? shareOfKnown / 2 : shareOfKnown)))
        return known;
    if (!shape.items && shape.prefixItems.empty() && shape.types == std::vector{JsonType::Array}
        && style == Style::Edgy)
        return chosen(Json::array());
    if (isNumeric(shape) && style < Style::Even && m_random.chance(share)) {
        const bool isOpen = !shape.maximum && !shape.exclusiveMaximum;
        const Json value =
            style == Style::Edgy ? m_random.pick(edgesOf(shape)) : Json(m_random.between(0, 4));
        if ((style == Style::Edgy || isOpen) && validate(shape, value).empty())
            return chosen(value);
    }
    if (shape.types.empty() && isFreeText(shape) && !field.empty() && m_random.chance(share))
        return chosen(m_random.between(0, 4));
    return isFreeText(shape) && !field.empty() ? chosen(text(shape, style)) : std::nullopt;
}

std::string ActionMaker::text(const Schema &shape, Style style)
{
    static const QMap<QString, std::string> byFormat{{"date", "2000-01-01"},
                                                     {"date-time", "2000-01-01T00:00:00Z"},
                                                     {"time", "00:00:00"},
                                                     {"uuid", "00000000-0000-4000-8000-000000000000"},
                                                     {"email", "check@example.invalid"},
                                                     {"uri", "https://example.invalid/"}};
    static const std::vector<std::string> plain{"envstudio_check", "envstudio_check two words", "42"};
    static const std::vector<std::string> edgy{"", "", "0", "envstudio_check_Zürich_東京"};
    if (byFormat.contains(shape.format))
        return byFormat.value(shape.format);
    QString word = toQString(m_random.pick(style == Style::Edgy ? edgy : plain));
    const auto least =
        static_cast<qsizetype>(std::min<std::size_t>(shape.minLength.value_or(0), limits::mebibyte));
    // Cut short, the word could become a command's name.
    if (std::cmp_greater(word.size(), shape.maxLength.value_or(word.size())))
        word = QString(static_cast<qsizetype>(*shape.maxLength), '0');
    return word.leftJustified(least, '0').toStdString();
}

std::optional<Json> ActionMaker::forbidden() const
{
    if (m_usesTools)
        return std::make_optional(toolCall("envstudio_check_no_such_tool", Json::object()));
    std::vector<Json> candidates;
    for (const Schema::Property &property : m_action.root().shape().properties) {
        if (property.name != "metadata")
            candidates.push_back({{property.name, Json::array({Json{{"envstudio_check", nullptr}}})}});
    }
    candidates.push_back({{"envstudio_check", 0}});
    const auto found = std::ranges::find_if(
        candidates, [&](Json candidate) { return !validateLeniently(m_action.root(), candidate).empty(); });
    return found == candidates.end() ? std::nullopt : std::make_optional<Json>(*found);
}

std::vector<Json> ActionMaker::idle()
{
    static const QRegularExpression waits(R"(\A(no_?op|nothing|do_?nothing|none|wait|pass|skip|stay|idle)\z)",
                                          QRegularExpression::CaseInsensitiveOption);
    std::vector<Json> found;
    const auto consider = [&](const Schema &schema, const std::string &tool) {
        bool isIdle = schema.shape().required.empty();
        const std::optional<Json> drawn =
            sample(schema, m_random, [&](const std::string &field, const Schema &node) {
                std::optional<Json> value;
                for (const Suggestion &choice : ActionField{{}, node}.choices()) {
                    if (choice.caption.contains(waits))
                        value.emplace(choice.value);
                }
                if (!value && !field.empty() && isFreeText(node.shape()))
                    value.emplace("");
                isIdle = isIdle || value;
                return value;
            });
        const Json action = schema.shape().required.empty() ? Json::object() : drawn.value_or(nullptr);
        if (isIdle && action.is_object())
            found.push_back(tool.empty() ? action : toolCall(tool, action));
    };
    for (const Tool &tool : m_tools)
        consider(tool.arguments.root(), tool.name);
    if (!m_usesTools)
        consider(m_action.root(), {});
    return found;
}

Json ActionMaker::blanked(const Json &action) const
{
    const auto tool = std::ranges::find(m_tools, stringOf(member(action, "tool_name")), &Tool::name);
    if (tool == m_tools.end())
        return m_usesTools ? action : withEmptyTexts(action, m_action.root());
    return toolCall(tool->name, withEmptyTexts(member(action, "arguments"), tool->arguments.root()));
}

} // namespace es
