#pragma once

#include "target.h"

#include "core/base/json.h"

#include <optional>

namespace es {

class YamlValue;

/// What a manifest says about its rewards, and about what an agent must not see.
struct RewardRules
{
    /// What is written wrongly is left out, and added to `mistakes`.
    static RewardRules read(const YamlValue &manifest, std::vector<Error> &mistakes);
    /// Empty for a target that has no manifest.
    static RewardRules of(const Target &target);

    static RewardRules fromJson(const Json &json);
    Json toJson() const;

    bool allows(double reward) const;

    /// Of a step's reward.
    std::optional<std::pair<double, double>> range = {};
    QString rangePlace = {};
    /// How far below a solution doing nothing must score.
    double floorMargin = 0.0;
    /// The least final reward, or else the least return, that is a success.
    std::optional<double> successReward = {};
    std::optional<double> successReturn = {};
    /// Names of fields, or the ends of their paths.
    QStringList secretFields = {};
};

} // namespace es
