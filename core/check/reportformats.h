#pragma once

#include "report.h"

/// With `isStrict`, a warning counts as a failure.
namespace es {

/// In the shape of OpenEnv's report, with more members.
Json reportAsJson(const CheckReport &report, bool isStrict);
QByteArray reportAsJUnit(const CheckReport &report, bool isStrict);

/// The finding's place, from the project's folder on.
QString shortPlace(const CheckReport &report, const Finding &finding);
/// Its reset and actions, a line each, with a run of equal actions as one.
QStringList episodeLines(const Episode &episode);
/// Cause, place, fix and episode, as lines for a terminal.
QStringList findingLines(const CheckReport &report, const Finding &finding, bool hasDetails);

} // namespace es
