#pragma once

#include "core/runner/problem.h"

/// What a coding agent is told. It pays for each character, so results keep only what it can act on.
namespace es {

/// Cuts long texts and lists short, and says by how much.
Json compacted(Json value);
/// `message`, and `hint`, `file`, `line` and `traceback` where they are known.
Json problemAsJson(const Problem &problem);

/// Each of these reads the output of one envctl command: see AgentTool::resultOf.
Json createdFolder(const QStringList &output);
Json listedTasks(const QStringList &output);
Json testResults(const QStringList &output);
Json checkVerdict(const QStringList &output);
Json runScores(const QStringList &output);
Json regradeChanges(const QStringList &output);
Json printedLines(const QStringList &output);

} // namespace es
