#pragma once

#include "core/base/json.h"

/// What a server writes to standard error: sentences, or on request one JSON object a line.
namespace es::cli {

/// From now on everything that the program says is JSON, its errors and Qt's warnings too.
void logAsJson();

/// `level` is "info", "warning" or "error". Only JSON shows `event` and `fields`.
void logEvent(const char *level, const char *event, const QString &message, Json fields = Json::object());

/// For ServerOptions::log. The main thread does the writing, so that a slow reader holds up no session.
void logFromAnyThread(Json event);

} // namespace es::cli
