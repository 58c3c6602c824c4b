#include "gifwriter.h"

#include <QHash>

#include <gif_lib.h>

namespace es {
namespace {

constexpr qsizetype gifColors = 256;

/// Qt's own choice of colours is a fixed cube, which turns a dark theme's greys green.
QList<QRgb> commonestColors(const QImage &image)
{
    QHash<QRgb, int> counts;
    const auto *pixels = reinterpret_cast<const QRgb *>(image.constBits());
    for (qsizetype index = 0; index < image.sizeInBytes() / 4; index += 3)
        ++counts[pixels[index]];
    QList<QRgb> colors = counts.keys();
    std::ranges::sort(colors, std::greater(), [&](QRgb color) { return std::pair(counts[color], color); });
    return colors.mid(0, gifColors);
}

} // namespace

GifWriter::GifWriter()
    : m_file(EGifOpen(
          &m_bytes,
          [](GifFileType *file, const GifByteType *bytes, int count) {
              static_cast<QByteArray *>(file->UserData)->append(reinterpret_cast<const char *>(bytes), count);
              return count;
          },
          nullptr))
{
    EGifSetGifVersion(m_file, true);
}

Result<> GifWriter::add(const QImage &frame, std::chrono::milliseconds time)
{
    const QList<QRgb> colors = commonestColors(frame);
    QImage indexed = frame.convertToFormat(QImage::Format_Indexed8, colors);
    std::array<GifColorType, gifColors> table{};
    for (qsizetype index = 0; index < colors.size(); ++index)
        table.at(index) = {static_cast<GifByteType>(qRed(colors[index])),
                           static_cast<GifByteType>(qGreen(colors[index])),
                           static_cast<GifByteType>(qBlue(colors[index]))};
    const ColorMapObject map{gifColors, 8, false, table.data()};

    bool isWritten = true;
    if (!std::exchange(m_hasHeader, true)) {
        constexpr std::string_view looping = "NETSCAPE2.0";
        constexpr std::array<GifByteType, 3> forEver{1, 0, 0};
        isWritten = EGifPutScreenDesc(m_file, frame.width(), frame.height(), 8, 0, nullptr)
                    && EGifPutExtensionLeader(m_file, APPLICATION_EXT_FUNC_CODE)
                    && EGifPutExtensionBlock(m_file, looping.size(), looping.data())
                    && EGifPutExtensionBlock(m_file, forEver.size(), forEver.data())
                    && EGifPutExtensionTrailer(m_file);
    }
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, static_cast<int>(time.count() / 10),
                                       NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    isWritten = isWritten
                && EGifPutExtension(m_file, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data())
                && EGifPutImageDesc(m_file, 0, 0, frame.width(), frame.height(), false, &map);
    for (int row = 0; row < frame.height() && isWritten; ++row)
        isWritten = EGifPutLine(m_file, indexed.scanLine(row), frame.width());
    return isWritten ? Result<>()
                     : fail(ErrorCode::Failed,
                            QString("The animation cannot be made: ") + GifErrorString(m_file->Error));
}

QByteArray GifWriter::finish()
{
    if (m_file)
        EGifCloseFile(std::exchange(m_file, nullptr), nullptr);
    return m_bytes;
}

} // namespace es
