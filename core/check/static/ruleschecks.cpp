#include "staticchecks.h"

#include "core/base/text.h"
#include "core/grid/bestplay.h"
#include "core/project/levelset.h"
#include "core/project/openappfile.h"
#include "envs/openapp/apps/apps.h"
#include "envs/openapp/tasks/doubts.h"

#include <QDeadlineTimer>
#include <QFileInfo>

namespace es {

namespace {

QString placeOfLevelKey(const QString &path, const char *key)
{
    return QFileInfo(path).isFile() ? placeOfMatch(path, compose("(?i)^(%1)", key)) : path;
}

/// Returns whether it has warned. `prefix` names the level, if it is one of a set.
bool warnIfLosingPays(ReportBuilder &builder, const grid::Level &level, const QString &path,
                      const QString &prefix = {})
{
    const QString loss = losingBestPlayIn(level, Strategy(level));
    if (!loss.isEmpty())
        builder.warn(Check::Level, finding(prefix + loss,
                                           "Raise the reward of a win, or charge more for the other ending. "
                                           "Otherwise training teaches an agent to lose.",
                                           placeOfLevelKey(path, "rewards")));
    return !loss.isEmpty();
}

/// None if the level can be won. `path` is that of its file.
std::vector<Finding> faultsOfLevel(const grid::Level &level, const Reach &reach, const QString &path)
{
    const auto placeOf = std::bind_front(placeOfLevelKey, path);
    constexpr const char *map = "map|levels|mazes";
    if (const QString lone = lonePortalIn(level); !lone.isEmpty())
        return {finding(lone, "Put a second one on the map, or remove it.", placeOf(map))};
    if (!reach.hasGoal) {
        Finding found = finding("The level has no goal.", "Put a G on the map.", placeOf(map));
        found.isWarning = true;
        return {found};
    }
    std::vector<Finding> faults;
    if (reach.strandedStarts > 0)
        faults.push_back(finding(
            !level.has(grid::Kind::Goal) ? QString("The boxes cannot be pushed onto every target.")
            : level.starts.size() == 1   ? QString("The goal cannot be reached.")
                                         : compose("The goal cannot be reached from %1 of the %2 starts.",
                                                   reach.strandedStarts, level.starts.size()),
            level.isPuzzle()
                ? "Open a way, and see that each door has a key before it and each box can be moved."
                : "Open a way through the walls and hazards.",
            placeOf(map)));
    if (level.maxSteps > 0 && reach.longestWay > level.maxSteps)
        faults.push_back(finding(compose("The goal is %1 away, past the limit of %2.",
                                         counted(reach.longestWay, "step"), level.maxSteps),
                                 "Raise max_steps, or shorten the way.", placeOf("max_steps")));
    return faults;
}

void checkLevelSet(ReportBuilder &builder, const grid::LevelSet &set, const QString &path)
{
    constexpr int mostReported = 5;
    const QDeadlineTimer deadline(std::chrono::seconds(20));
    int solved = 0;
    int unknown = 0;
    int faulty = 0;
    // Solving for rewards is slower than finding a way, and must leave time for that.
    const QDeadlineTimer rewardsDeadline(std::chrono::seconds(5));
    bool hasWarned = false;
    for (const grid::LevelSet::Split &split : set.splits) {
        for (const auto &[id, level] : split.entries) {
            const Reach reach =
                deadline.hasExpired() ? Reach{.hasGoal = true, .gaveUp = true} : reachOf(level);
            std::vector<Finding> faults = faultsOfLevel(level, reach, path);
            ++(!faults.empty() ? faulty : reach.gaveUp ? unknown : solved);
            if (faults.empty() && !reach.gaveUp && !hasWarned && !rewardsDeadline.hasExpired())
                hasWarned = warnIfLosingPays(builder, level, path, compose("Task %1: ", id));
            if (faulty > mostReported)
                continue;
            for (Finding &fault : faults) {
                fault.error.message.prepend(compose("Task %1: ", id));
                builder.fail(Check::Level, fault);
            }
        }
    }
    if (unknown > 0 && faulty == 0)
        return builder.skip({Check::Level},
                            compose("%1 can be won, and %2 more were too large to search in time.",
                                    counted(solved, "level"), unknown));
    builder.pass(Check::Level, compose("%1 can be won.", counted(solved, "level")));
}

} // namespace

void checkLevelFile(ReportBuilder &builder, const QString &path)
{
    const Result<Levels> levels = readLevels(path);
    if (!levels)
        return builder.fail(Check::Level, findingOf(levels.error()));
    if (const auto *set = std::get_if<grid::LevelSet>(&*levels))
        return checkLevelSet(builder, *set, path);
    const auto &level = std::get<grid::Level>(*levels);
    const Reach reach = reachOf(level);
    const std::vector<Finding> faults = faultsOfLevel(level, reach, path);
    for (const Finding &fault : faults)
        builder.fail(Check::Level, fault);
    if (!faults.empty())
        return;
    if (reach.gaveUp)
        builder.skip({Check::Level}, "The level has too many situations to search for a way to win.");
    else if (!warnIfLosingPays(builder, level, path))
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
