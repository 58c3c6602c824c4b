#pragma once

#include "field.h"

#include "core/eval/evaljob.h"
#include "core/eval/scores.h"
#include "core/inspect/inspectjob.h"

/// envctl eval. EvalJob carries out its runPlan(), and InspectJob its inspectPlan().

namespace es {

struct EvalRequest : TargetSpec
{
    Result<RunPlan> runPlan() const;
    Result<InspectPlan> inspectPlan() const;
    /// Whether the results pass `minReturn` and `maxErrorRate`.
    Result<> judge(const Scores &scores) const;
    Result<> judge(const std::vector<InspectLog> &logs) const;

    /// As the user named it. If it is empty, the config or the resumed run names the target.
    QString targetName = {};
    bool usesInspect = false;
    /// Flags that stand for a parameter have replaced those of its file.
    EvalConfig config = {};
    /// Holds the stored runs and Inspect's logs.
    QString dataFolder = {};
    /// Where this run is stored instead.
    QString outputFolder = {};
    std::optional<double> minReturn = {};
    /// The share of episodes that may have an error. Otherwise a policy could pass by failing wherever it
    /// would score badly.
    std::optional<double> maxErrorRate = {};

    /// These are for our own harness. Runs are named as RunHeader::find() takes them.
    QString name = {};
    QString resumed = {};
    bool isPreview = false;
    /// As PolicySettings::folder.
    QString policyFolder = {};

    /// These are for Inspect.
    QString metric = {};
    QString inspectPython = qEnvironmentVariable("ENVSTUDIO_INSPECT_PYTHON");
};

inline constexpr const char *nativeGroup = "With --harness native";
inline constexpr const char *inspectGroup = "With --harness inspect";

/// A flag of the other harness's group is refused, whether it is one of these or of `printing`.
Fields fieldsOf(EvalRequest &request, const Fields &printing = {});
Command commandFor(EvalRequest request);

/// For every verb that plays with our own harness. A model gets its key from the variables.
RunPlan runPlanFor(const TargetSpec &spec, RunSettings settings);

} // namespace es
