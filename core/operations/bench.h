#pragma once

#include "field.h"

#include "core/eval/speedjob.h"

/// envctl bench. SpeedJob carries it out.

namespace es {

struct BenchRequest : TargetSpec
{
    static constexpr const char *verb = "bench";
    Result<RunPlan> runPlan() const;

    /// The target as the user named it.
    QString targetName = ".";
    /// There is a round of `roundTime` for each number of sessions.
    QList<int> sessions{1, 8, 64};
    std::chrono::milliseconds roundTime = std::chrono::seconds(3);
    /// A run's parameters, with "action" in place of a policy.
    Json parameters = Json::object();
};

Fields fieldsOf(BenchRequest &request);

} // namespace es
