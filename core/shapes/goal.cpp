#include "goal.h"

namespace es {
namespace {

constexpr std::array goalNames{"goal",         "mission",          "objective",  "instruction",
                               "instructions", "task_description", "task",       "question",
                               "prompt",       "problem",          "description"};
constexpr qsizetype longestGoal = 600;

QString goalIn(const Turn &turn)
{
    const Json &observation = turn.observation();
    for (const Json *holder :
         {&observation, &member(observation, "observation"), &member(observation, "task"),
          &member(observation, "task_info"), &member(*turn.result, "info")}) {
        for (const char *name : goalNames) {
            const Json &value = member(*holder, name);
            // A task's id is no goal.
            if (const QString text = value.is_string() ? excerpt(value, longestGoal).simplified() : QString();
                text.count(' ') > 1)
                return text;
        }
    }
    return {};
}

} // namespace

bool namesGoal(std::string_view name)
{
    return std::ranges::find(goalNames, name) != goalNames.end();
}

QString firstGoalOf(const Episode &episode)
{
    return !episode.isEmpty() && episode.bytesWithoutState(0) < heavyBytes
               ? goalIn(episode.turnWithoutState(0))
               : QString();
}

QString goalOf(const Turn &turn, const EpisodeHeader &header, const QString &firstGoal,
               const QString &taskText)
{
    for (const QString &text :
         {goalIn(turn), firstGoal, taskText, textOf(member(header.description.metadata, "description"))}) {
        // OpenEnv's own description is the class's name and the word "environment".
        if (text.count(' ') > 1)
            return shortened(text.simplified(), longestGoal);
    }
    return {};
}

std::vector<const Json::object_t::value_type *> inReadingOrder(const Json &object)
{
    std::vector<const Json::object_t::value_type *> members;
    for (auto entry = membersOf(object).begin();
         entry != membersOf(object).end() && members.size() < mostNamedFields; ++entry)
        members.push_back(&*entry);
    std::ranges::stable_sort(members, {}, [](const auto *entry) {
        const auto &[name, value] = *entry;
        return namesGoal(name) && stringOf(value).find(' ') != std::string::npos ? 0
               : name == "id" || name.ends_with("_id")                           ? 2
                                                                                 : 1;
    });
    return members;
}

} // namespace es
