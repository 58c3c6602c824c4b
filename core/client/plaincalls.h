#pragma once

#include "httpclient.h"
#include "request.h"

namespace es {

/// The HTTP call for a request to the plain server at `root`; nothing if it has no such route.
///
/// A parameter goes to the routes that declare it or, if none does, into every query string. `session` holds
/// what sessionOf() found in the last reset's answer, and fills in whatever the request leaves out.
std::optional<HttpCall> plainCall(const QUrl &root, const Json &routes, const Request &request,
                                  const Json &session);

/// Returns the task in a reset's arguments, and the session or episode ids in its result.
Json sessionOf(const Json &arguments, const Json &result);

} // namespace es
