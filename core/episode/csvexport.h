#pragma once

#include "episode.h"

#include "core/base/files.h"

namespace es {

/// Quotes `text` as a CSV cell that no spreadsheet will treat as a formula.
QString csvCell(const QString &text);

/// Writes CSV with a BOM, one row per turn and one column per field. No text from the episode can become a
/// formula. The output comes in pieces, since an episode may not fit in memory.
void writeCsv(const Episode &episode, const ByteSink &write);

} // namespace es
