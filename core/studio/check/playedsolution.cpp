#include "playedsolution.h"

#include "core/check/audit/solution.h"

namespace es {

Result<Json> solutionOfShownEpisode(const Timeline &timeline, const TaskModel &tasks)
{
    const Episode &episode = *timeline.episode();
    TaskFields fields;
    if (const int row = tasks.shownRow(); row >= 0)
        fields.add(tasks.taskAt(row).task);
    std::vector<Json> actions;
    for (int step = 1; step < episode.turnCount(); ++step)
        actions.push_back(episode.turnWithoutState(step).input);
    Json solution = SolutionTemplate::ofEpisode(actions, fields).actions;
    if (!SolutionTemplate::hasPlaceholder(solution))
        return fail(ErrorCode::InvalidInput,
                    "This episode has no answer that could be filled in for each task.",
                    "Save it as a test instead, and the audit takes it as the reference of its own task.");
    for (Json &action : solution) {
        if (hasMember(action, "tool_name"))
            action.erase("type");
    }
    return Result<Json>(tl::in_place, solution);
}

} // namespace es
