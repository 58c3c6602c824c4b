#pragma once

#include "core/eval/evaljob.h"
#include "core/eval/runcomparison.h"

namespace es::cli {

struct ConnectionFlags;

/// With the model's key and the secrets from the variables.
Result<EvalRequest> evalRequestFor(const QString &target, RunSettings settings, const ConnectionFlags &flags);

/// Runs it until it ends or Ctrl+C has cancelled it, with its log and progress on stderr.
void awaitEvalJob(EvalJob &job);
/// Prints what the model would be sent first. Returns the exit code.
int printPreview(const EvalRequest &request);

/// By its folder or its name.
Result<SharedRun> openStoredRun(const QString &named);

void printScores(const EvalRun &run, const Scores &scores);
void printCautions(const QStringList &cautions);
void printComparison(const RunComparison &comparison);

} // namespace es::cli
