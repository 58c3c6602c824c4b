#pragma once

#include "report.h"

/// With `isStrict`, a warning counts as a failure.
namespace es {

/// Uses the format of OpenEnv's report, with extra members.
Json reportAsJson(const CheckReport &report, bool isStrict);
QByteArray reportAsJUnit(const CheckReport &report, bool isStrict);
/// One page that needs no other file, and has no script.
QByteArray reportAsHtml(const CheckReport &report);

/// Replaces the control characters that XML cannot hold, even escaped.
QString fitForXml(QString text);
/// The finding's cause, without the title that it may begin with.
QString causeBelowTitle(const Finding &finding);
/// The finding's place, relative to the project's folder.
QString shortPlace(const CheckReport &report, const Finding &finding);
/// One line for the reset and for each action. Consecutive equal actions share a line.
QStringList episodeLines(const Episode &episode);
/// Cause, place, fix and episode, as lines for a terminal.
QStringList findingLines(const CheckReport &report, const Finding &finding, bool hasDetails);

} // namespace es
