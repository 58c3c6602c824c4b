#pragma once

#include "target.h"

#include "core/base/json.h"

#include <optional>

namespace es {

class YamlValue;

/// What a manifest says about its rewards, and about what an agent must not see.
struct RewardRules
{
    /// Reads the rules. Invalid entries are skipped and added to `mistakes`.
    static RewardRules read(const YamlValue &manifest, std::vector<Error> &mistakes);
    /// Returns empty rules for a target that has no manifest.
    static RewardRules of(const Target &target);

    static RewardRules fromJson(const Json &json);
    Json toJson() const;

    bool allows(double reward) const;

    /// The allowed range of a step's reward.
    std::optional<std::pair<double, double>> range = {};
    QString rangePlace = {};
    /// How much less than a solution a do-nothing policy must score.
    double floorMargin = 0.0;
    /// The lowest final reward, or else the lowest return, that counts as a success.
    std::optional<double> successReward = {};
    std::optional<double> successReturn = {};
    /// The fields that an agent must not see, by name or by the end of their path.
    QStringList secretFields = {};
};

} // namespace es
