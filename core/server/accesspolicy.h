#pragma once

#include "http.h"
#include "serveroptions.h"

/// Each returns the refusal, or nothing if the request may go on.
namespace es {

/// Keeps other people's web pages away from a server that a browser on this machine can reach.
std::optional<HttpResponse> checkAccess(const HttpRequest &request, const ServerOptions &options);

/// The token may come as a bearer's or, which is all that a browser can be asked for, as a Basic password.
std::optional<HttpResponse> checkToken(const HttpRequest &request, const ServerOptions &options);

} // namespace es
