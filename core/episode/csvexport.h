#pragma once

#include "episode.h"

#include "core/base/files.h"

namespace es {

/// Quoted, and so that no spreadsheet takes it for a formula.
QString csvCell(const QString &text);

/// One row a turn and one column a field, with a BOM. No text from the episode can become a formula. The text
/// comes piece by piece, since an episode may not fit in memory.
void writeCsv(const Episode &episode, const ByteSink &write);

} // namespace es
