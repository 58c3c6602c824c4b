#pragma once

#include "core/base/json.h"

namespace es {

/// Something wrong in a project. The error's place is `file:line` where that is known.
struct Problem
{
    Error error;
    /// A traceback, a stack, or all that the compiler said.
    QString details = {};
    bool isWarning = false;
    /// An exception that no raise statement of the project's has made or answered.
    bool isUnforeseen = false;
    /// An exception of a kind that nobody raises in order to tell an agent something, such as a KeyError.
    bool isProgrammingError = false;
};

class PrivateCopy;

/// Parses a problem that the launcher has reported. If the code runs on `copy`, its paths are mapped to the
/// user's files.
Problem readReportedProblem(const Json &reported, const PrivateCopy *copy);

} // namespace es
