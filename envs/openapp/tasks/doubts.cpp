#include "doubts.h"

#include "placeholders.h"

#include "core/base/text.h"

namespace es::openapp::tasks {
namespace {

QStringList picksIn(const QString &text)
{
    QStringList names = placeholdersIn(text).value_or(QStringList());
    for (QString &name : names)
        name = name.section('.', 0, 0);
    return names;
}

QStringList wantedPicks(const Task &task)
{
    QStringList names;
    for (const Want &want : task.wants) {
        names += want.kind == Want::Kind::Open ? picksIn(want.subject) : QStringList{want.subject};
        names += picksIn(want.fields.values().join(' '));
    }
    return names;
}

/// A filter may leave one item, which a goal can describe in its own words.
bool differsBySeed(const Pick &pick)
{
    return pick.isItem() ? pick.where.isEmpty() : pick.options.size() > 1 || pick.firstDay < pick.lastDay;
}

} // namespace

std::vector<Error> doubtsAboutGoal(const Task &task)
{
    std::vector<Error> doubts;
    if (task.goal.count('"') % 2 != 0) {
        doubts.push_back(
            {ErrorCode::InvalidInput,
             compose("The goal of %1 leaves a quote open: %2", task.name, shortened(task.goal, 200)),
             "To YAML, \" #\" starts a comment. Put single quotes round the whole goal.", task.place});
    }
    const QStringList wanted = wantedPicks(task);
    QStringList told = picksIn(task.goal);
    // Later picks may be made of earlier ones.
    for (auto pick = task.picks.rbegin(); pick != task.picks.rend(); ++pick) {
        if (told.contains(pick->name)) {
            told += picksIn(pick->options.join(' '));
        } else if (wanted.contains(pick->name) && differsBySeed(*pick)) {
            doubts.push_back(
                {ErrorCode::InvalidInput,
                 compose("The goal of %1 does not say which %2 it wants.", task.name, pick->name),
                 compose("Put {%1} in the goal.", pick->name), task.place});
        }
    }
    return doubts;
}

} // namespace es::openapp::tasks
