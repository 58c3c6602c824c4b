#pragma once

#include "field.h"

#include "core/eval/evaljob.h"
#include "core/eval/scores.h"
#include "core/inspect/inspectjob.h"

/// envctl eval. EvalJob carries out its runPlan(), and InspectJob its inspectPlan().

namespace es {

struct EvalRequest : TargetSpec
{
    static constexpr const char *verb = "eval";
    Result<RunPlan> runPlan() const;
    Result<InspectPlan> inspectPlan() const;
    /// Whether the results pass `minReturn` and `maxErrorRate`.
    Result<> judge(const Scores &scores) const;
    Result<> judge(const std::vector<InspectLog> &logs) const;

    /// The target as the user named it. If it is empty, the config or the resumed run names the target.
    QString targetName = {};
    bool usesInspect = false;
    /// The config file's content, with the parameters that flags override already replaced.
    EvalConfig config = {};
    /// Holds the stored runs and Inspect's logs.
    QString dataFolder = {};
    /// A folder for this run, instead of one in `dataFolder`.
    QString outputFolder = {};
    std::optional<double> minReturn = {};
    /// The share of episodes that may have an error. Otherwise a policy could pass by failing wherever it
    /// would score badly.
    std::optional<double> maxErrorRate = {};

    /// Options for the native harness. Runs are named as RunHeader::find() takes them.
    QString name = {};
    QString resumed = {};
    bool isPreview = false;
    /// See PolicySettings::folder.
    QString policyFolder = {};

    /// Options for Inspect.
    QString metric = {};
    QString inspectPython = qEnvironmentVariable("ENVSTUDIO_INSPECT_PYTHON");
};

inline constexpr const char *nativeGroup = "With --harness native";
inline constexpr const char *inspectGroup = "With --harness inspect";

/// A flag in the other harness's group is rejected, including flags among `printing`.
Fields fieldsOf(EvalRequest &request, const Fields &printing = {});

/// Used by every command that plays with the native harness. A model's key comes from the variables.
RunPlan runPlanFor(const TargetSpec &spec, RunSettings settings);

} // namespace es
