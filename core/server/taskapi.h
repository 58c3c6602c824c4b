#pragma once

#include "environment.h"
#include "http.h"

/// OpenEnv's task API, over the tasks that an environment declares.

namespace es {

/// Nothing if the request's path is not one of the task API's.
std::optional<HttpResponse> answerTaskApi(const Environment &environment, const HttpRequest &request);

/// Fills in the `split` and `index` that valid reset arguments leave out. Does nothing without tasks.
Answer<> chooseTask(const Environment &environment, Json &arguments, std::uint64_t seed);

} // namespace es
