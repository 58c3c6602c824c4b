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

/// "Done", "Cut off".
QString endText(const Outcome &outcome);

/// "0.300 ± 0.012, 100 episodes": the mean with its 95% interval, from the scores that the header keeps.
QString storedScoreText(const RunHeader &header);
/// "2 errors", which the mean leaves out. Empty if there are none.
QString storedErrorsText(const RunHeader &header);

/// What one must know before believing the scores.
QStringList cautionsOf(const EvalRun &run, const Scores &scores);

/// OpenEnv's EvalResult, as indented JSON.
QString evalResultText(const EvalRun &run, const Scores &scores);

/// One row an episode, with a BOM.
void writeRunCsv(const EvalRun &run, const ByteSink &write);

} // namespace es
