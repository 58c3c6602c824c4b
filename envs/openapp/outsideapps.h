#pragma once

#include "core/base/json.h"

#include <QUrl>

namespace es::openapp {

/// Reads `app_state` from the state routes of the server at `origin`. A route that fails gives an empty list.
/// This blocks, so call it on a session's own thread.
Json readOutsideState(const QUrl &origin);

} // namespace es::openapp
