#pragma once

#include "request.h"

/// Support for plain servers: hand-written HTTP servers that keep one episode in their process.
namespace es {

/// Whether an OpenAPI document is that of OpenEnv's own server, whose HTTP routes forget the episode.
bool isFrameworkApi(const Json &openApi);

/// Returns nullopt unless the document has a reset and a step. Description::routes gets `reset`, `step` and
/// perhaps `state`, each with its `method`, `path`, `parameters` (by name: "query", "header" or "path") and
/// the names of its body's `fields`. `wraps` marks a body that must hold the action as the object `action`.
std::optional<Description> describePlainApi(const Json &openApi);

/// Returns the default description for a server that publishes no OpenAPI document.
Description assumePlainApi();

/// Whether servers use this field name for an episode id that reset returns and later requests send back.
bool isSessionName(std::string_view name);

/// Whether environments use this name for the reset argument that selects a task.
bool isTaskName(std::string_view name);

} // namespace es
