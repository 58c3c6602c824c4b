#pragma once

#include "evalrun.h"
#include "taskscores.h"

namespace es {

struct Scores
{
    static Scores of(const EvalRun &run);
    Json toJson() const;

    /// The return that the episode contributes to the mean, or noNumber if it is left out.
    double returnOf(const Outcome &outcome) const;

    /// The returns of the episodes that count: the scored ones and the policy's failures.
    std::vector<double> returns = {};
    /// The highest return that a policy's failure can count as. noNumber while no episode is scored.
    double failureReturn = noNumber;
    Estimate meanReturn = {};
    double meanLength = noNumber;
    /// The success rate over all but the unscored episodes, so that an error cannot hide a loss.
    Estimate success = {};
    /// Empty if there is no sound rule. There is then no success rate either.
    std::optional<SuccessRule> successRule = {};
    /// How many of the counted episodes are distinct. Empty for a run that did not record this.
    std::optional<qint64> distinct = {};

    /// Empty unless RunSettings::isByTask().
    TaskScores tasks = {};

    qint64 episodes = 0;
    qint64 errors = 0;
    /// How many of the errors the policy caused.
    qint64 policyFailures = 0;
    qint64 unscored = 0;
    qint64 outOfRange = 0;
    qint64 cutOff = 0;
    qint64 truncated = 0;
    qint64 stopped = 0;
    qint64 steps = 0;
    qint64 invalid = 0;
    Tokens tokens = {};
    bool isComplete = false;
};

/// The rule that the user or the manifest gives, or else one that the outcomes show to be sound.
std::optional<SuccessRule> successRuleOf(const EvalRun &run);

/// Returns JSON null for noNumber.
Json numberOrNull(double number);

} // namespace es
