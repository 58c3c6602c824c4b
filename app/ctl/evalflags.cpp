#include "evalflags.h"

#include "core/base/text.h"

namespace es::cli {

Result<> EvalFlags::judgeErrors(qint64 errors, qint64 episodes) const
{
    if ((!minReturn && !maxErrorRate)
        || static_cast<double>(errors) <= maxErrorRate.value_or(0) * static_cast<double>(episodes) + 1e-9)
        return {};
    return fail(ErrorCode::Failed, compose("%1 of %2 had an error or no score.", errors, episodes),
                "To allow some, give --max-error-rate.");
}

} // namespace es::cli
