#include "staticchecks.h"

#include "core/base/text.h"
#include "core/grid/levelsolver.h"
#include "core/project/levelfile.h"
#include "core/project/openappfile.h"
#include "envs/openapp/apps/apps.h"
#include "envs/openapp/tasks/doubts.h"

namespace es {

void checkLevelFile(ReportBuilder &builder, const QString &path)
{
    const Result<grid::Level> level = readLevel(path);
    if (!level)
        return builder.fail(Check::Level, findingOf(level.error()));
    const Reach reach = reachOf(*level);
    const QString map = placeOfMatch(path, "(?i)^map");
    if (!reach.hasGoal)
        return builder.warn(Check::Level, finding("The level has no goal.", "Put a G on the map.", map));
    if (reach.strandedStarts > 0) {
        builder.fail(Check::Level,
                     finding(level->starts.size() == 1
                                 ? QString("The goal cannot be reached.")
                                 : compose("The goal cannot be reached from %1 of the %2 starts.",
                                           reach.strandedStarts, level->starts.size()),
                             "Open a way through the walls and hazards.", map));
    }
    if (level->maxSteps > 0 && reach.longestWay > level->maxSteps) {
        builder.fail(Check::Level,
                     finding(compose("The goal is %1 away, past the limit of %2.",
                                     counted(reach.longestWay, "step"), level->maxSteps),
                             "Raise max_steps, or shorten the way.", placeOfMatch(path, "(?i)^max_steps")));
    }
    builder.pass(Check::Level, compose("The goal is %1 away.", counted(reach.longestWay, "step")));
}

void checkLevel(const StaticInput &input)
{
    checkLevelFile(input.builder, input.project.rulesPath);
}

/// Reads openapp.yaml, and sets each of its own tasks on the data of many seeds.
void checkTasks(const StaticInput &input)
{
    constexpr std::uint64_t seeds = 200;
    ReportBuilder &builder = input.builder;
    const Project &project = input.project;
    const Result<openapp::Settings> settings = readOpenAppSettings(project.rulesPath, project.variables);
    if (!settings)
        return builder.fail(Check::Tasks, findingOf(settings.error()));
    if (!settings->openappsUrl.isEmpty())
        return builder.pass(Check::Tasks, "No task was set, since the data is another server's.");
    std::vector<openapp::Task> own = settings->tasks;
    std::erase_if(own, [](const openapp::Task &task) { return task.place.isEmpty(); });
    for (const openapp::Task &task : own) {
        for (const Error &doubt : openapp::tasks::doubtsAboutGoal(task))
            builder.warn(Check::Tasks, findingOf(doubt));
    }
    for (std::uint64_t seed = 0; seed < seeds && !own.empty(); ++seed) {
        const openapp::Apps apps(seed, {});
        const openapp::Scene scene{apps.state(), openapp::Apps::places(), apps.today()};
        // One finding for each task is enough.
        std::erase_if(own, [&](const openapp::Task &task) {
            const Result<openapp::Goal> goal = openapp::Goal::pose(task, scene, seed);
            if (goal)
                return false;
            Finding found = findingOf(goal.error());
            if (found.error.hint.isEmpty())
                found.error.hint = "The data differs from seed to seed, so pick from what every seed has.";
            builder.fail(Check::Tasks, found);
            return true;
        });
    }
    builder.pass(Check::Tasks,
                 compose("%1 of its own, set with %2 seeds.", counted(std::ssize(own), "task"), seeds));
}

} // namespace es
