#pragma once

#include "turnview.h"

namespace es {

using ViewMaker = TurnView *(*)(Timeline &);

/// `kind` must be in the catalogue. Kinds with the same maker can share a widget.
ViewMaker viewMakerFor(const std::string &kind);

} // namespace es
