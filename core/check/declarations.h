#pragma once

#include "catalogue.h"

#include "core/project/project.h"
#include "core/project/rewardrules.h"

#include <vector>

namespace es {

/// What a manifest says for Check.
struct Declarations
{
    /// What is written wrongly keeps its default, and goes into `mistakes`.
    static Declarations read(const Project &project);

    RewardRules rewards;
    bool isDeterministic = true;
    std::optional<QStringList> tools;
    QString toolsPlace;
    bool limitsNetwork = false;
    std::vector<Check> skipped;
    std::optional<double> stepSeconds;
    std::vector<Error> mistakes;
};

} // namespace es
