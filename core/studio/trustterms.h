#pragma once

#include "workspace.h"

namespace es {

/// What trusting the open project would let it do: what is installed, and which secrets it gets.
QString trustTerms(Workspace &workspace);

} // namespace es
