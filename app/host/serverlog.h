#pragma once

#include "core/base/json.h"

/// What a server writes to standard error: sentences, or on request one JSON object a line.
namespace es::cli {

/// From now on everything that the program says is JSON, its errors and Qt's warnings too.
void logAsJson();

/// `level` is "info", "warning" or "error". Only JSON shows `event` and `fields`.
void logEvent(const char *level, const char *event, const QString &message, Json fields = Json::object());

/// A logger for ServerOptions::log. The main thread writes, so that a slow reader blocks no session.
void logFromAnyThread(Json event);

} // namespace es::cli
