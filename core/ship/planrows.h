#pragma once

#include "spaceplan.h"

namespace es {

/// A line of the plan as it is shown, in the window or a terminal.
struct PlanRow
{
    enum class Kind { Added, Changed, Removed, Unchanged, Kept };

    /// "+", "~", "-", or a space.
    QChar sign() const;

    Kind kind;
    QString path;
    QString detail;
};

/// Every file, with the source of envhost as one row. Without `space`, all count as added.
std::vector<PlanRow> planRows(const ShipPlan &plan, const SpacePlan *space);

/// "Variable A = 1", "Secret B": the settings that will be made, without the values of secrets.
QStringList settingLines(const SpacePlan &space);

} // namespace es
