#pragma once

#include "shipplan.h"

namespace es {

/// For a plan that has its request and project: chooses the files, looks for tokens in them, and rewrites the
/// Dockerfile and README for the destination.
Result<> planFiles(ShipPlan &plan, const std::stop_token &stop);

} // namespace es
