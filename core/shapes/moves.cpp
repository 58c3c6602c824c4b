#include "moves.h"

#include "captions.h"
#include "placenames.h"
#include "textparts.h"

#include "core/schema/validator.h"

namespace es {
namespace {

using Names = std::initializer_list<const char *>;

bool isWordForMoving(const QString &word)
{
    static const QStringList words{"move", "go", "walk", "step", "fly", "drive", "turn", "push"};
    return words.contains(word);
}

std::optional<Direction> directionNamed(const QString &text)
{
    using enum Direction;
    static const QHash<QString, Direction> named{
        {"up", Up},       {"north", Up},   {"n", Up},      {"u", Up},      {"down", Down}, {"south", Down},
        {"s", Down},      {"d", Down},     {"left", Left}, {"west", Left}, {"w", Left},    {"l", Left},
        {"right", Right}, {"east", Right}, {"e", Right},   {"r", Right}};
    QStringList words = wordsOfName(text);
    words.removeIf(isWordForMoving);
    return words.size() == 1 && named.contains(words.first()) ? std::optional(named[words.first()])
                                                              : std::nullopt;
}

/// For an optional direction, the choice of another field that makes the action a move. Null if there is
/// none.
Json fieldsForMoving(const Schema &action)
{
    for (const Schema::Property &property : action.properties) {
        for (const Suggestion &choice :
             ActionField{property.name, *property.schema, action.description}.choices()) {
            if (isWordForMoving(choice.caption.toLower()))
                return {{property.name, choice.value}};
        }
    }
    return nullptr;
}

/// The first of `names` that the action has with that type; empty if none.
std::string fieldNamed(const Schema &action, Names names, JsonType type)
{
    const auto *name = std::ranges::find_if(names, [&](const char *one) {
        const Schema *field = action.shape().property(one);
        return field && field->shape().allows(type);
    });
    return name == names.end() ? "" : *name;
}

/// The field that `value` is meant for: the only one that it fits, or the only such one that is required, or
/// one with a usual name.
std::string fieldTaking(const Schema &action, const Json &value)
{
    const Schema &shape = action.shape();
    std::vector<std::string> fitting;
    for (const Schema::Property &property : shape.properties) {
        if (property.name != "metadata" && validate(*property.schema, value).empty())
            fitting.push_back(property.name);
    }
    if (fitting.size() == 1)
        return fitting[0];
    const auto isRequired = [&](const std::string &name) { return shape.isRequired(name); };
    if (std::ranges::count_if(fitting, isRequired) == 1)
        return *std::ranges::find_if(fitting, isRequired);
    constexpr std::array usual{"action", "action_id", "move", "action_type", "type"};
    const auto *name = std::find_first_of(usual.begin(), usual.end(), fitting.begin(), fitting.end());
    return name != usual.end() ? *name : "";
}

} // namespace

std::optional<Direction> directionIn(const Json &action)
{
    for (const auto &[name, value] :
         membersOf(hasMember(action, "tool_name") ? member(action, "arguments") : action)) {
        if (const std::optional<Direction> direction = directionNamed(textOf(value)))
            return direction;
    }
    return directionNamed(textOf(member(action, "tool_name")));
}

std::optional<Directions> directionsOf(const Schema &action)
{
    const Schema &shape = action.shape();
    const bool hasOneField = shape.properties.size() == (shape.property("metadata") ? 2 : 1);
    for (const Schema::Property &property : shape.properties) {
        const bool isMainField = shape.isRequired(property.name) || hasOneField;
        Json beside = isMainField ? Json::object() : fieldsForMoving(shape);
        if (beside.is_null() && shape.required.empty() && property.schema->shape().choices)
            beside = Json::object();
        Directions found{.field = property.name, .isWholeAction = hasOneField};
        for (const Suggestion &choice :
             ActionField{property.name, *property.schema, shape.description}.choices()) {
            const std::optional<Direction> direction =
                choice.caption.toLower() == "forward" ? Direction::Up : directionNamed(choice.caption);
            LegalMove move{choice.caption, beside.is_null() ? Json::object() : beside};
            move.fields[property.name] = choice.value;
            if (direction && !found.moves.at(static_cast<std::size_t>(*direction)))
                found.moves.at(static_cast<std::size_t>(*direction)) = std::move(move);
            else if (!choice.value.is_null())
                found.others.push_back(std::move(move));
        }
        const auto &[up, down, left, right] = found.moves;
        // "left" and "right" alone may as well be kinds of join.
        const bool isOfGame =
            hasOneField && PlaceName::of(property.name).hasWord({"action", "move", "direction"});
        if (!beside.is_null() && left && right && ((up && down) || isOfGame))
            return found;
    }
    return std::nullopt;
}

QString moveCaption(const Json &action, const Directions &directions)
{
    std::vector<LegalMove> moves = directions.others;
    for (const std::optional<LegalMove> &move : directions.moves) {
        if (move)
            moves.push_back(*move);
    }
    const auto taken = std::ranges::find(moves, member(action, directions.field), [&](const LegalMove &move) {
        return member(move.fields, directions.field);
    });
    if (taken == moves.end())
        return {};
    QStringList ids;
    QStringList rest;
    for (const auto &[name, value] : membersOf(action)) {
        if (name == directions.field || name == "metadata" || value.is_null())
            continue;
        if (value.is_string() && PlaceName::of(name).hasWord({"id"}))
            ids << shortened(textOf(value), longestPhrase);
        else
            rest << toQString(name) + ' ' + valueCaption(value);
    }
    return (QStringList((ids << taken->caption).join(' ').simplified()) + rest).join(", ");
}

std::optional<Json> fieldsForId(const Schema &action, const Json &id, const Json &observation)
{
    for (const Schema::Property &property : action.shape().properties) {
        const ActionField field{property.name, *property.schema, action.shape().description};
        for (const Suggestion &known :
             property.schema->shape().choices ? field.choices() : field.idsIn(observation)) {
            if (known.caption == plainText(id))
                return std::make_optional<Json>(Json{{property.name, known.value}});
        }
    }
    return std::nullopt;
}

std::vector<LegalMove> legalMovesOf(const Json &observation, const Schema &action, std::size_t most)
{
    constexpr qsizetype longestCaption = 32;
    constexpr std::array names{"legal_actions",     "legal_moves",     "valid_actions", "valid_moves",
                               "available_actions", "allowed_actions", "action_mask"};
    const auto *name =
        std::ranges::find_if(names, [&](const char *one) { return member(observation, one).is_array(); });
    if (name == names.end())
        return {};
    const Json &listed = member(observation, *name);
    // A mask holds flags, unless its numbers rise, as indices do.
    const auto start = listed.begin() + static_cast<std::ptrdiff_t>(std::min(most, listed.size()));
    const bool holdsFlags = name == &names.back() && !listed.empty()
                            && (listed[0].is_boolean()
                                || std::adjacent_find(listed.begin(), start, std::greater_equal()) != start);

    std::vector<LegalMove> moves;
    for (std::size_t index = 0; index < std::min(most, listed.size()); ++index) {
        if (isHeavy(listed[index]) || (holdsFlags && numberOf(listed[index]).value_or(0.0) == 0.0))
            continue;
        const Json value = holdsFlags ? Json(index) : listed[index];
        const std::string field = fieldTaking(action, value);
        std::optional<Json> fields;
        if (value.is_object() && (field.empty() || validate(action, value).empty()))
            fields.emplace(value);
        else if (!field.empty())
            fields.emplace(Json{{field, value}});
        else if (value.is_array() && value.size() == 2 && value[0].is_number_integer()
                 && value[1].is_number_integer())
            fields = fieldsForCell(action, {value[0].get<int>(), value[1].get<int>(), 0, true});
        if (fields)
            moves.push_back(
                {shortened(value.is_object() ? actionCaption(value) : excerpt(value, longestCaption),
                           longestCaption),
                 *fields});
    }
    return moves;
}

std::optional<Json> fieldsForCell(const Schema &action, const PickedCell &cell)
{
    const auto integer = [&](Names names) {
        const std::string field = fieldNamed(action, names, JsonType::Integer);
        return field.empty() ? fieldNamed(action, names, JsonType::Number) : field;
    };
    const std::string row = integer({"row", "target_row"});
    const std::string column = integer({"column", "col", "target_col"});
    const std::string x = integer({"x", "target_x"});
    const std::string y = integer({"y", "target_y"});
    Json fields = Json::object();
    if (!row.empty())
        fields[row] = cell.rowIsSecond ? cell.second : cell.first;
    if (!column.empty())
        fields[column] = cell.rowIsSecond ? cell.first : cell.second;
    if (!fields.empty())
        return std::make_optional<Json>(fields);

    if (!x.empty() && !y.empty()) {
        fields[x] = cell.xIsFirst ? cell.first : cell.second;
        fields[y] = cell.xIsFirst ? cell.second : cell.first;
    } else if (const std::string index = integer({"cell", "square", "position", "cell_index"});
               !index.empty() && cell.rowLength > 0) {
        fields[index] = cell.first * cell.rowLength + cell.second;
    } else if (const std::string pair = fieldNamed(
                   action,
                   {"cell", "square", "position", "target", "target_position", "destination", "location"},
                   JsonType::Array);
               !pair.empty()) {
        fields[pair] = Json::array({cell.first, cell.second});
    }
    return fields.empty() ? std::nullopt : std::make_optional<Json>(fields);
}

std::optional<Json> fieldsForChessMove(const Schema &action, const QString &move)
{
    const Json value = move.toStdString();
    const std::string field = fieldTaking(action, value);
    return field.empty() ? std::nullopt : std::make_optional<Json>(Json{{field, value}});
}

} // namespace es
