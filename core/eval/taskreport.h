#pragma once

#include "scores.h"

#include "core/base/files.h"

/// Formats a run's tasks as text and as JSONL.
namespace es {

/// "Never solved", "Gives signal".
QString groupText(TaskScore::Group group);
/// "41% of the tasks give a learning signal." Empty if the run cannot tell.
QString signalText(const TaskScores &tasks);
/// "46 never solved, 98 with a signal, 96 always solved".
QString groupsText(const TaskScores &tasks);

/// The headings of breakdownCells(), after that of the field.
QStringList breakdownHeadings(const Scores &scores);
QStringList breakdownCells(const TaskBreakdown &row, const Scores &scores);

/// Writes each task of `groups`, or every task if that is empty, as a line of `envctl tasks --json` with its
/// scores added. Its `reset` has every argument that the run gave, the seed too.
void writeRunTaskLines(const EvalRun &run, const QList<TaskScore::Group> &groups, const ByteSink &write);

} // namespace es
