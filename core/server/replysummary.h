#pragma once

#include <string>

namespace es {

/// What the metrics and the log need to know of a reply.
struct ReplySummary
{
    /// A tool call is a step.
    enum Kind { Reset, Step, State, Other };

    Kind kind = Other;
    /// Both are empty for a success.
    std::string errorCode = {};
    std::string errorMessage = {};
};

} // namespace es
