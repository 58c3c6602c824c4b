#include "taskscores.h"

#include "scores.h"

#include "core/base/text.h"
#include "core/episode/fieldpath.h"

#include <QSet>

namespace es {

TaskScore TaskScore::of(const EvalRun &run, const Scores &scores, qint64 firstEpisode)
{
    const qint64 rollouts = run.settings().rollouts;
    TaskScore task{firstEpisode};
    double sum = 0;
    double least = noNumber;
    double most = noNumber;
    for (qint64 episode = firstEpisode; episode < firstEpisode + rollouts; ++episode) {
        const Outcome *outcome = run.find(episode);
        if (!outcome)
            continue;
        ++task.played;
        task.trials += outcome->isFinished() && outcome->isUnscored ? 0 : 1;
        task.successes += outcome->isSuccess(scores.successRule) ? 1 : 0;
        if (const double total = scores.returnOf(*outcome); !std::isnan(total)) {
            ++task.counted;
            sum += total;
            least = std::fmin(least, total);
            most = std::fmax(most, total);
        }
    }
    if (task.counted > 0)
        task.meanReturn = least == most ? least : sum / task.counted;
    if (task.counted < std::min<qint64>(2, rollouts))
        return task;
    task.group = least != most                    ? Group::Signal
                 : !scores.successRule            ? Group::SameReturn
                 : task.successes == task.counted ? Group::AlwaysSolved
                 : task.successes == 0            ? Group::NeverSolved
                                                  : Group::SameReturn;
    return task;
}

const char *TaskScore::groupName() const
{
    return std::array{"never_solved", "always_solved", "signal", "same_return", "unknown"}.at(
        static_cast<std::size_t>(group));
}

Estimate meanReturnOf(std::span<const TaskScore> tasks)
{
    std::vector<double> means;
    for (const TaskScore &task : tasks) {
        if (task.counted > 0)
            means.push_back(task.meanReturn);
    }
    return Estimate::ofMean(means);
}

Estimate passAt(qint64 k, std::span<const TaskScore> tasks)
{
    std::vector<double> chances;
    for (const TaskScore &task : tasks) {
        if (task.trials < k)
            continue;
        // The chance that k rollouts, drawn without replacement, all fail.
        double allFail = 1;
        for (int drawn = 0; drawn < k && allFail > 0; ++drawn)
            allFail *= static_cast<double>(task.trials - task.successes - drawn) / (task.trials - drawn);
        chances.push_back(1 - allFail);
    }
    return Estimate::ofShares(chances);
}

TaskScores TaskScores::of(const EvalRun &run, const Scores &scores)
{
    using enum TaskScore::Group;
    TaskScores tasks{.rollouts = run.settings().rollouts};
    for (qint64 first = 0; first < run.settings().episodes; first += tasks.rollouts) {
        if (const TaskScore task = TaskScore::of(run, scores, first); task.played > 0)
            tasks.all.push_back(task);
    }
    if (scores.successRule)
        tasks.passAtK = passAt(tasks.rollouts, tasks.all);
    if (tasks.rollouts > 1)
        tasks.signalShare =
            Estimate::ofShare(tasks.count(Signal), std::ssize(tasks.all) - tasks.count(Unknown)).value;
    return tasks;
}

Result<std::vector<TaskBreakdown>> TaskBreakdown::by(const QString &field, const EvalRun &run,
                                                     const Scores &scores)
{
    const std::string pointer = '/' + QString(field).replace('.', '/').toStdString();
    std::vector<TaskBreakdown> rows;
    QHash<QString, std::size_t> places;
    bool isKnown = false;
    for (const TaskScore &score : scores.tasks.all) {
        const TaskRef *task = run.settings().listedTaskOf(score.firstEpisode);
        const Json value = !task                                        ? Json()
                           : hasMember(task->task, field.toStdString()) ? task->task[field.toStdString()]
                                                                        : valueAt(task->task, pointer);
        isKnown = isKnown || !value.is_null();
        const QString text = value.is_null() ? QString("(none)") : plainText(value);
        if (!places.contains(text)) {
            places.insert(text, rows.size());
            rows.push_back({text});
        }
        rows[places[text]].tasks.push_back(score);
    }
    if (isKnown)
        return rows;
    const QStringList fields = fieldsOf(run);
    return fail(ErrorCode::NotFound, compose("No task of the run has the field \"%1\".", field),
                fields.isEmpty() ? QString() : nearWordHint(field, fields, "Try"));
}

QStringList TaskBreakdown::fieldsOf(const EvalRun &run)
{
    constexpr qsizetype mostValues = 20;
    constexpr qint64 mostSearched = 2000;
    if (!run.settings().tasks)
        return {};
    const TaskRefs &tasks = *run.settings().tasks;
    QStringList fields;
    for (const auto &[name, first] : membersOf(tasks.front().task)) {
        QSet<QString> values;
        const qint64 stride = std::ssize(tasks) / mostSearched + 1;
        for (qint64 index = 0;
             index < std::ssize(tasks) && first.is_primitive() && values.size() <= mostValues;
             index += stride)
            values.insert(plainText(member(tasks[index].task, name)));
        if (values.size() > 1 && values.size() <= mostValues
            && (values.size() < std::ssize(tasks) || name == "difficulty"))
            fields.append(toQString(name));
    }
    return fields;
}

} // namespace es
