#include "playedsolution.h"

#include "core/check/audit/solution.h"
#include "core/edit/yamledit.h"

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

Result<> stateSolution(Documents &documents, const Json &solution)
{
    const std::optional<Project> &project = documents.openTarget().project();
    if (!project)
        return fail(ErrorCode::NotFound, "No project is open, or its manifest cannot be read.");
    Document &manifest = documents.open(project->manifestPath);
    const bool hadChanges = manifest.isDirty();
    ES_ASSIGN_OR_RETURN(const QString text,
                        withYamlValue(manifest.text(), {"envstudio", "solution"}, solution));
    manifest.setText(text);
    if (hadChanges || manifest.save())
        return {};
    return Failure(manifest.problem().value_or(
        Error{ErrorCode::Io, "The manifest has changed on disk, so it was not saved."}));
}

} // namespace es
