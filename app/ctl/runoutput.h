#pragma once

#include "core/eval/evaljob.h"
#include "core/eval/runcomparison.h"

namespace es::cli {

/// Like awaitJob(), but also prints the job's log and the progress of the `playing` run on stderr.
Result<> awaitRun(Job &job, const std::function<const EvalJob *()> &playing);
/// Prints what the model would be sent first. Returns the exit code.
int printPreview(const RunPlan &plan);

/// `named` is the run's folder or its name.
Result<SharedRun> openStoredRun(const QString &named);

void printScores(const EvalRun &run, const Scores &scores);
void printCautions(const QStringList &cautions);
Result<> printBreakdown(const EvalRun &run, const Scores &scores, const QString &field);
void printComparison(const RunComparison &comparison);

} // namespace es::cli
