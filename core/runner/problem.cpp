#include "problem.h"

#include "privatecopy.h"

#include "core/base/text.h"

namespace es {

Problem readReportedProblem(const Json &reported, const PrivateCopy *copy)
{
    const auto text = [&](const char *name) {
        const QString written = textOf(member(reported, name));
        return copy ? copy->withRealPaths(written) : written;
    };
    Problem problem{{ErrorCode::Failed, text("message")}, text("traceback")};
    if (const QString file = text("file"); !file.isEmpty())
        problem.error.place = compose("%1:%2", file, reported.value("line", 1));
    problem.isUnforeseen = member(reported, "is_unforeseen") == true;
    problem.isProgrammingError = member(reported, "is_programming_error") == true;
    return problem;
}

} // namespace es
