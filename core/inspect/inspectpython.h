#pragma once

#include "core/runner/installplan.h"

/// The Python environment in our cache that holds Inspect.
namespace es::inspectpython {

inline constexpr const char *version = "0.3.298";

/// With no `packages`, the plan installs Inspect. Otherwise it adds them to an environment that has it.
InstallPlan plan(const QStringList &packages = {});

/// Whether these are all packages of Inspect's model providers. No others are installed unasked.
bool areProviderPackages(const QStringList &packages);

} // namespace es::inspectpython
