#pragma once

#include "core/hub/outgoingfile.h"

namespace es {

/// The paths of the data files whose first records have a field that is named like a reference answer.
QStringList filesWithAnswers(const std::vector<OutgoingFile> &files);

} // namespace es
