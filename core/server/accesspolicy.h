#pragma once

#include "http.h"
#include "serveroptions.h"

namespace es {

/// Keeps other people's web pages away from a server that a browser on this machine can reach.
/// Returns the refusal, or nothing if the request may go on.
std::optional<HttpResponse> checkAccess(const HttpRequest &request, const ServerOptions &options);

} // namespace es
