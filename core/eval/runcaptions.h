#pragma once

#include "runheader.h"

namespace es {

/// Each run's caption. Where runs of one target share a caption, the settings in which they differ are added,
/// and then a number in the order in which they started.
QStringList distinctCaptions(const std::vector<RunHeader> &runs);

} // namespace es
