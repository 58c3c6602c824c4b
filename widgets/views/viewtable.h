#pragma once

#include "turnview.h"

namespace es {

/// Every view that the studio has.
const ViewCatalogue &viewCatalogue();

using ViewMaker = TurnView *(*)(Timeline &);
/// `kind` must be in the catalogue. Kinds with the same maker can share a widget.
ViewMaker viewMakerFor(const std::string &kind);

} // namespace es
