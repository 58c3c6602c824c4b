#pragma once

#include "catalogue.h"

#include "core/check/audit/solution.h"
#include "core/project/project.h"
#include "core/project/rewardrules.h"

#include <vector>

namespace es {

/// What a manifest says for Check.
struct Declarations
{
    /// An invalid entry keeps its default and is reported in `mistakes`.
    static Declarations read(const Project &project);

    RewardRules rewards;
    bool isDeterministic = true;
    bool isJudged = false;
    std::optional<double> varianceTolerance;
    SolutionTemplate solution;
    QString solutionPlace;
    bool hasTaskApi = false;
    QMap<QString, qint64> taskCounts;
    QString tasksPlace;
    std::optional<QStringList> tools;
    QString toolsPlace;
    bool limitsNetwork = false;
    std::vector<Check> skipped;
    std::optional<double> stepSeconds;
    std::vector<Error> mistakes;
};

} // namespace es
