#pragma once

#include "core/base/result.h"

#include <QImage>

#include <chrono>

struct GifFileType;

namespace es {

/// Makes an animation that loops, with giflib.
class GifWriter
{
public:
    GifWriter();
    ~GifWriter() { finish(); }
    Q_DISABLE_COPY_MOVE(GifWriter)

    /// All frames have the size of the first.
    Result<> add(const QImage &frame, std::chrono::milliseconds time);
    QByteArray finish();

private:
    QByteArray m_bytes;
    GifFileType *m_file;
    bool m_hasHeader = false;
};

} // namespace es
