#pragma once

#include "request.h"

/// Servers written by hand, which keep one episode in their process and are played over HTTP.
namespace es {

/// Whether an OpenAPI document is that of OpenEnv's own server, whose HTTP routes forget the episode.
bool isFrameworkApi(const Json &openApi);

/// Nothing unless the document has a reset and a step. Description::routes gets `reset`, `step` and perhaps
/// `state`, each with its `method`, `path`, `parameters` (by name: "query", "header" or "path") and the names
/// of its body's `fields`. `wraps` marks a body that must hold the action as the object `action`.
std::optional<Description> describePlainApi(const Json &openApi);

/// For a server that publishes no document.
Description assumePlainApi();

/// A name under which a server hands out the episode at reset, and expects it back.
bool isSessionName(std::string_view name);

} // namespace es
