#include "gridscene.h"

#include <algorithm>
#include <cmath>

namespace es {
namespace {

std::optional<grid::Kind> tileKindOf(const Json &cell)
{
    constexpr auto names = choices(grid::Kind());
    const auto *name = cell.get_ptr<const std::string *>();
    const auto *kind = name ? std::find(names.begin(), names.end(), *name) : names.end();
    return kind == names.end() ? std::nullopt : std::optional(static_cast<grid::Kind>(kind - names.begin()));
}

} // namespace

std::optional<int> gridIndex(double number)
{
    return number >= 0 && number < grid::Level::maxSide && number == std::floor(number)
               ? std::optional(static_cast<int>(number))
               : std::nullopt;
}

std::optional<int> gridIndex(const Json &value)
{
    return value.is_number_integer() ? gridIndex(value.get<double>()) : std::nullopt;
}

bool looksLikeGridScene(const Json &state)
{
    const Json &rows = member(state, "grid");
    const std::optional<int> row = gridIndex(member(state, "agent_x"));
    const std::optional<int> column = gridIndex(member(state, "agent_y"));
    return row && column && rows.is_array() && *row < std::ssize(rows) && rows[0].is_array()
           && *column < std::ssize(rows[0])
           && std::ranges::all_of(rows[0], [](const Json &cell) { return tileKindOf(cell).has_value(); });
}

std::optional<GridScene> gridScene(const Json &state)
{
    if (!looksLikeGridScene(state))
        return std::nullopt;
    const Json &rows = member(state, "grid");
    GridScene scene{static_cast<int>(rows.size()),
                    static_cast<int>(rows[0].size()),
                    {},
                    {state["agent_x"].get<int>(), state["agent_y"].get<int>()}};
    for (const Json &row : rows) {
        if (!row.is_array() || row.size() != rows[0].size())
            return std::nullopt;
        for (const Json &cell : row) {
            const std::optional<grid::Kind> kind = tileKindOf(cell);
            if (!kind)
                return std::nullopt;
            scene.cells.push_back(*kind);
        }
    }
    return scene;
}

Json gridScenePartOf(const Json &state)
{
    if (!looksLikeGridScene(state))
        return nullptr;
    return {{"agent_x", state["agent_x"]}, {"agent_y", state["agent_y"]}, {"grid", state["grid"]}};
}

} // namespace es
