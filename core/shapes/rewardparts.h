#pragma once

#include "core/episode/turn.h"

namespace es {

/// One node of the tree that explains a step's reward.
struct RewardPart
{
    QString name = {};
    /// 0 for a root. A part's children follow it.
    int depth = 0;
    /// Empty if the part was skipped, or only groups others.
    std::optional<double> score = {};
    std::optional<double> weight = {};
    /// How the part combines its children, such as "weighted sum".
    QString rule = {};
    /// The part's source as `file:line`, relative to the project.
    QString place = {};
    /// The names from below the root down to this part, joined by dots. No two parts of a tree share one.
    QString path = {};
};

/// The rubrics that ran in a step, or else a breakdown that the environment has put in its `result`.
/// `rubric` is Turn::rubric: a list of {"name", "score", "weight", "rule", "place", "parts"}.
std::vector<RewardPart> rewardPartsOf(const Json &rubric, const Json &result);

} // namespace es
