#pragma once

#include "core/studio/target/opentarget.h"

namespace es {

/// What trusting the open project would let it do: what is installed, and which secrets it gets.
QString trustTerms(OpenTarget &openTarget);

} // namespace es
