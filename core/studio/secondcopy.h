#pragma once

#include "workspace.h"

/// What a check or an evaluation takes over from the workspace, so that its own copy of the target plays like
/// the live one.
namespace es {

/// Needs an open target.
RunOptions optionsForCopy(Workspace &workspace);

/// The live episode's reset arguments without the seed. Always an object.
Json unseededReset(const PlaySession &play);

} // namespace es
