#pragma once

#include "http.h"

namespace es {

/// Serves /docs, /web, their files and the redirects to them. Returns nullopt for any other path.
std::optional<HttpResponse> pageFor(const HttpRequest &request, bool webInterface);

} // namespace es
