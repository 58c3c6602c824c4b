#pragma once

#include "core/base/json.h"

#include <QUrl>

namespace es::openapp {

/// Reads `app_state` from the state routes of the server at `origin`. One that fails gives an empty list.
/// Blocks, so it is for a session's own thread.
Json readOutsideState(const QUrl &origin);

} // namespace es::openapp
