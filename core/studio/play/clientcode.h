#pragma once

#include "playmodel.h"

#include <QUrl>

namespace es {

/// A Python program that connects to `url` with OpenEnv's own client, resets as `play` did, and plays
/// an episode while it adds up the rewards. Its policy repeats the first action, or one that fits the schema.
QString pythonClientCode(const QUrl &url, const PlayModel &play);

} // namespace es
