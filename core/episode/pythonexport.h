#pragma once

#include "episode.h"

#include <QUrl>

namespace es {

/// Where envctl serve listens unless told otherwise.
inline constexpr const char *usualServer = "http://127.0.0.1:8000";

/// The value as Python source. Text can never become code.
QString pythonLiteral(const Json &value);

/// Formats an object as keyword arguments. The names go through a dictionary, so they can never become code.
QString pythonKeywords(const Json &arguments);

/// A program that plays the episode up to `lastTurn` and prints each result. It reaches the episode's own
/// URL, or else `url`, and takes secrets from variables. A plain HTTP server needs no package; any other
/// needs openenv.
Result<QString> pythonScript(const Episode &episode, const QUrl &url = QUrl(usualServer),
                             int lastTurn = std::numeric_limits<int>::max());

} // namespace es
