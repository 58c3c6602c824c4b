#pragma once

#include "turnview.h"

namespace es {

/// Every view that the studio has.
const ViewCatalogue &viewCatalogue();

using ViewMaker = TurnView *(*)(Timeline &);
/// For a kind that the catalogue has. Kinds that have the same one can share a widget.
ViewMaker viewMakerFor(const std::string &kind);

} // namespace es
