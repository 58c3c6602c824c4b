#include "taskreport.h"

#include "runreport.h"

#include "core/base/text.h"

namespace es {

QString groupText(TaskScore::Group group)
{
    return std::array{"Never solved", "Always solved", "Gives signal", "Same return", "Too few scores"}.at(
        static_cast<std::size_t>(group));
}

QString signalText(const TaskScores &tasks)
{
    return std::isnan(tasks.signalShare)
               ? QString()
               : percentText(tasks.signalShare) + " of the tasks give a learning signal.";
}

QString groupsText(const TaskScores &tasks)
{
    using enum TaskScore::Group;
    QStringList parts;
    for (const auto &[group, text] : {std::pair(NeverSolved, "never solved"),
                                      {Signal, "with a signal"},
                                      {AlwaysSolved, "always solved"},
                                      {SameReturn, "with one return"},
                                      {Unknown, "with too few scores"}}) {
        if (const qint64 count = tasks.count(group); count > 0)
            parts << compose("%1 %2", count, text);
    }
    return parts.join(", ");
}

QStringList breakdownHeadings(const Scores &scores)
{
    const QStringList headings{"Tasks", "Mean return", "pass@1", "95% interval"};
    return scores.tasks.rollouts > 1
               ? headings + QStringList{compose("pass@%1", scores.tasks.rollouts), "Signal"}
               : headings;
}

QStringList breakdownCells(const TaskBreakdown &row, const Scores &scores)
{
    const auto pass = [&](qint64 k) { return scores.successRule ? passAt(k, row.tasks) : Estimate(); };
    const Estimate first = pass(1);
    QStringList cells{
        row.value, toQString(row.tasks.size()), scoreText(meanReturnOf(row.tasks).value),
        percentText(first.value),
        first.hasInterval() ? compose("%1 to %2", percentText(first.low), percentText(first.high)) : "–"};
    if (scores.tasks.rollouts > 1)
        cells << percentText(pass(scores.tasks.rollouts).value)
              << toQString(std::ranges::count(row.tasks, TaskScore::Group::Signal, &TaskScore::group));
    return cells;
}

void writeRunTaskLines(const EvalRun &run, const QList<TaskScore::Group> &groups, const ByteSink &write)
{
    const RunSettings &settings = run.settings();
    const Scores scores = Scores::of(run);
    for (const TaskScore &score : TaskScores::of(run, scores).all) {
        if (!groups.isEmpty() && !groups.contains(score.group))
            continue;
        Json line = settings.taskOf(score.firstEpisode).toJson();
        line["reset"] = settings.resetOf(score.firstEpisode);
        if (run.header().environment.description.takesSeed())
            line["reset"]["seed"] = settings.seedOf(score.firstEpisode);
        line.update({{"group", score.groupName()},
                     {"mean_return", numberOrNull(score.meanReturn)},
                     {"rollouts", score.trials},
                     {"solved", scores.successRule ? Json(score.successes) : Json()}});
        write(QByteArray::fromStdString(dumpJson(line) + '\n'));
    }
}

} // namespace es
