#pragma once

#include "scores.h"

#include "core/base/files.h"

/// Formats a run as text and as CSV.
namespace es {

/// Uses three decimals, or more if a small number would show as zero. noNumber becomes a dash.
QString scoreText(double number);
/// "37%", and never "0%" or "100%" for a share that is not quite that.
QString percentText(double share);
/// "95%: 0.900 to 1.500".
QString intervalText(const Estimate &estimate, QString (*format)(double) = scoreText);

/// The interval of one of a run's estimates, or the reason that it has none.
QString intervalText(const Scores &scores, const Estimate &estimate, QString (*format)(double) = scoreText);
/// "3 unscored, 2 out of range". Empty if there are none.
QString rewardFaultsText(const Scores &scores);

/// "Done", "Cut off".
QString endText(const Outcome &outcome);

/// "0.300 ± 0.012, 100 episodes": the mean with its 95% interval, from the scores that the header keeps.
QString storedScoreText(const RunHeader &header);
/// "2 errors, 3 unscored": the caveats to the mean, from the header's scores. Empty if there are none.
QString storedErrorsText(const RunHeader &header);

/// Warnings that the reader needs before trusting the scores.
QStringList cautionsOf(const EvalRun &run, const Scores &scores);

/// OpenEnv's EvalResult, as indented JSON.
QString evalResultText(const EvalRun &run, const Scores &scores);

/// Writes one row per episode, with a BOM.
void writeRunCsv(const EvalRun &run, const ByteSink &write);

} // namespace es
