#include "shapes.h"

#include <algorithm>

namespace es {
namespace {

std::optional<int> gridIndex(const Json &value)
{
    if (!value.is_number_integer() || value.get<double>() < 0 || value.get<double>() >= grid::Level::maxSide)
        return std::nullopt;
    return value.get<int>();
}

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

} // namespace

std::optional<grid::Position> agentPosition(const Json &state)
{
    const std::optional<int> row = gridIndex(member(state, "agent_x"));
    const std::optional<int> column = gridIndex(member(state, "agent_y"));
    return row && column ? std::optional(grid::Position{*row, *column}) : std::nullopt;
}

std::optional<GridScene> gridScene(const Json &state)
{
    constexpr auto kindNames = choices(grid::Kind());
    const Json &rows = member(state, "grid");
    const std::optional<grid::Position> agent = agentPosition(state);
    if (!agent || !rows.is_array() || rows.empty())
        return std::nullopt;

    GridScene scene{static_cast<int>(rows.size()), static_cast<int>(rows[0].size()), {}, *agent};
    if (agent->row >= scene.rows || agent->column >= scene.columns)
        return std::nullopt;
    for (const Json &row : rows) {
        if (!row.is_array() || row.size() != rows[0].size())
            return std::nullopt;
        for (const Json &cell : row) {
            const auto *name = cell.get_ptr<const std::string *>();
            const auto *kind = name ? std::find(kindNames.begin(), kindNames.end(), *name) : kindNames.end();
            if (kind == kindNames.end())
                return std::nullopt;
            scene.cells.push_back(static_cast<grid::Kind>(kind - kindNames.begin()));
        }
    }
    return scene;
}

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

} // namespace es
