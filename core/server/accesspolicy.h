#pragma once

#include "http.h"
#include "serveroptions.h"

/// Each returns the refusal, or nothing if the request may go on.
namespace es {

/// Keeps other people's web pages away from a server that a browser on this machine can reach.
std::optional<HttpResponse> checkAccess(const HttpRequest &request, const ServerOptions &options);

/// Accepts a bearer token, or the token as a Basic password, since a browser can prompt only for that.
std::optional<HttpResponse> checkToken(const HttpRequest &request, const ServerOptions &options);

} // namespace es
