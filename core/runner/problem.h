#pragma once

#include "core/base/result.h"

namespace es {

/// Something wrong in a project. The error's place is `file:line` where that is known.
struct Problem
{
    Error error;
    /// A traceback, a stack, or all that the compiler said.
    QString details = {};
    bool isWarning = false;
};

} // namespace es
