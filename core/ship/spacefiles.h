#pragma once

#include "spaceplan.h"

namespace es {

/// For a plan that has its id and state: sorts the files into those that are added, changed, removed and
/// left, finds those that are not the project's to replace, and makes the record.
Result<> compareSpaceFiles(SpacePlan &space, const ShipPlan &plan, const std::stop_token &stop);

} // namespace es
