#pragma once

#include "field.h"

#include "core/eval/runplan.h"

/// envctl regrade: plays a run's stored actions under today's code, as a new run. EvalJob carries out its
/// runPlan().

namespace es {

struct RegradeRequest : TargetSpec
{
    static constexpr const char *verb = "regrade";
    Result<RunPlan> runPlan() const;

    /// As RunHeader::find() takes it.
    QString run = {};
    /// If empty, the run names the target.
    QString targetName = {};
    QString name = {};
    /// Holds the stored runs.
    QString dataFolder = {};
    QString outputFolder = {};
};

Fields fieldsOf(RegradeRequest &request);

} // namespace es
