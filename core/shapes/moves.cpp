#include "moves.h"

#include "captions.h"

#include "core/schema/validator.h"

namespace es {
namespace {

using Names = std::initializer_list<const char *>;

std::optional<std::array<Json, 4>> directionActions(const std::string &field,
                                                    const std::vector<Json> &choices)
{
    constexpr std::array names{"up", "down", "left", "right"};
    std::array<Json, 4> actions;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const auto choice = std::ranges::find_if(
            choices, [&](const Json &one) { return textOf(one).toLower() == names[index]; });
        if (choice == choices.end())
            return std::nullopt;
        actions[index][field] = *choice;
    }
    return actions;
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

std::optional<Directions> directionsOf(const Schema &action)
{
    const Schema &shape = action.shape();
    for (const Schema::Property &property : shape.properties) {
        const auto &choices = property.schema->shape().choices;
        const auto isThisField = [&](const std::string &name) { return name == property.name; };
        if (!choices || !std::ranges::all_of(shape.required, isThisField))
            continue;
        if (const auto actions = directionActions(property.name, *choices)) {
            const std::size_t fields = shape.properties.size() - (shape.property("metadata") ? 1 : 0);
            return Directions{*actions, fields == 1 && choices->size() == actions->size()};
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
    const auto integer = [&](Names names) { return fieldNamed(action, names, JsonType::Integer); };
    const std::string row = integer({"row"});
    const std::string column = integer({"column", "col"});
    const std::string x = integer({"x", "target_x"});
    const std::string y = integer({"y", "target_y"});
    Json fields = Json::object();
    if (!row.empty())
        fields[row] = cell.first;
    if (!column.empty())
        fields[column] = cell.second;
    if (!fields.empty())
        return std::make_optional<Json>(fields);

    if (!x.empty() && !y.empty()) {
        fields[x] = cell.xIsFirst ? cell.first : cell.second;
        fields[y] = cell.xIsFirst ? cell.second : cell.first;
    } else if (const std::string index = integer({"cell", "square", "position", "cell_index"});
               !index.empty() && cell.rowLength > 0) {
        fields[index] = cell.first * cell.rowLength + cell.second;
    } else if (const std::string pair = fieldNamed(action, {"cell", "square", "position"}, JsonType::Array);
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
