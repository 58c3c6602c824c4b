#pragma once

#include "http.h"

namespace es {

/// What a browser asks for: /docs, /web, their files and the redirects to them. Nothing for any other path.
std::optional<HttpResponse> pageFor(const HttpRequest &request, bool webInterface);

} // namespace es
