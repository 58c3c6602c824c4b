#pragma once

#include "core/shapes/document.h"

class QTextCursor;

namespace es {

/// Where a passage's text goes.
enum class PassageFrame {
    /// In a frame of its own, which is shaded if the text is code.
    Own,
    Shaded,
    /// Straight into the frame that the cursor is in.
    None,
};

/// Writes the passage at the end of the cursor's frame, and leaves the cursor there.
void writePassage(QTextCursor &cursor, const Passage &passage, PassageFrame frame);

} // namespace es
