#include "winning.h"

#include "gridscene.h"

namespace es {

std::optional<bool> standsOnGoal(const Json &state)
{
    const std::optional<GridScene> scene = gridScene(state);
    const auto has = [&](grid::Kind kind) { return std::ranges::count(scene->cells, kind) > 0; };
    if (!scene || (!has(grid::Kind::Goal) && !has(grid::Kind::Target) && !has(grid::Kind::BoxOnTarget)))
        return std::nullopt;
    const int cell = scene->agent.row * scene->columns + scene->agent.column;
    if (scene->cells[cell] == grid::Kind::Goal)
        return true;
    const bool coversTargets = has(grid::Kind::BoxOnTarget) && !has(grid::Kind::Target);
    // In a level with a goal, the boxes may have stood on their targets from the start.
    return coversTargets && has(grid::Kind::Goal) ? std::nullopt : std::optional(coversTargets);
}

std::optional<SuccessFlag> successFlagIn(const Json &result)
{
    const Json &observation = member(result, "observation");
    const std::array holders{&observation,
                             &member(observation, "metadata"),
                             &member(result, "metadata"),
                             &member(result, "info"),
                             &member(member(result, "metadata"), "info"),
                             &member(member(observation, "metadata"), "info")};
    for (const std::string_view name :
         {"is_success", "task_success", "solved", "is_solved", "won", "is_correct", "success"}) {
        for (const Json *holder : holders) {
            if (const Json &flag = member(*holder, name); flag.is_boolean()) {
                const bool hasEarned = numberOf(member(result, "reward")) > 0;
                return SuccessFlag{flag == true, flag == true && name == "success" && !hasEarned};
            }
        }
    }
    return std::nullopt;
}

std::optional<bool> isWon(const Turn &last)
{
    if (const std::optional<bool> onGoal = standsOnGoal(*last.state))
        return onGoal;
    if (const std::optional<SuccessFlag> flag = successFlagIn(*last.result); flag && !flag->isDoubtful)
        return flag->isSet;
    // In Gymnasium a last reward of 1 is no sign of a win: CartPole pays it as the pole falls.
    if (hasMember(last.observation(), "terminated"))
        return std::nullopt;
    const std::optional<double> reward = last.reward();
    return reward && (*reward <= 0 || *reward == 1) ? std::optional(*reward == 1) : std::nullopt;
}

} // namespace es
