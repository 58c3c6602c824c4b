#pragma once

#include "scores.h"

#include "core/base/files.h"

/// A run in words and as a spreadsheet.
namespace es {

/// With three decimals, or as many as it takes not to show a small number as zero. A dash for noNumber.
QString scoreText(double number);
/// "37%", and never "0%" or "100%" for a share that is not quite that.
QString percentText(double share);
/// "95%: 0.900 to 1.500".
QString intervalText(const Estimate &estimate, QString (*format)(double) = scoreText);

/// The same for one of a run's estimates, or why it has none.
QString intervalText(const Scores &scores, const Estimate &estimate, QString (*format)(double) = scoreText);
/// "3 unscored, 2 out of range". Empty if there are none.
QString rewardFaultsText(const Scores &scores);

/// "Done", "Cut off".
QString endText(const Outcome &outcome);

/// "0.300 ± 0.012, 100 episodes": the mean with its 95% interval, from the scores that the header keeps.
QString storedScoreText(const RunHeader &header);
/// "2 errors, 3 unscored", for what stands against the mean. Empty if there is nothing.
QString storedErrorsText(const RunHeader &header);

/// What one must know before believing the scores.
QStringList cautionsOf(const EvalRun &run, const Scores &scores);

/// OpenEnv's EvalResult, as indented JSON.
QString evalResultText(const EvalRun &run, const Scores &scores);

/// One row an episode, with a BOM.
void writeRunCsv(const EvalRun &run, const ByteSink &write);

} // namespace es
