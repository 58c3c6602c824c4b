#pragma once

#include "environment.h"

namespace es {

/// The body of /openapi.json. OpenEnv's validator reads the server's mode from its paths.
Json openApiDocument(const Environment &environment, bool production);

} // namespace es
