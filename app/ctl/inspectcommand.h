#pragma once

#include "app/ctl/evalflags.h"

namespace es::cli {

struct InspectFlags
{
    void declare(CLI::App &command, Json &parameters);
};

/// `envctl eval --harness inspect`. Returns the exit code.
int evaluateWithInspect(const EvalFlags &flags, const InspectFlags &inspect);

} // namespace es::cli
