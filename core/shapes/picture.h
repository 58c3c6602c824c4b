#pragma once

#include "board.h"

namespace es {

/// Red, green and blue bytes, row by row.
struct Pixels
{
    int width = 0;
    int height = 0;
    QByteArray rgb = {};
};

/// Recognises a base64 image, a list of them, or an array of pixels.
bool looksLikePicture(const ObservedField &field);

/// The files in a base64 text or data: URL, or in a list of them.
QByteArrayList imageFilesOf(const Json &value);

/// Reads pixels from rows of numbers or of channels, or from a flat list with a shape beside it or a size in
/// `style`. Fractions up to 1 are scaled to 255.
Pixels pixelsOf(const ObservedField &field, const BoardStyle &style);

} // namespace es
