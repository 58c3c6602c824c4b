#include "imageview.h"

#include "core/shapes/picture.h"
#include "widgets/theme/theme.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainter>

#include <cmath>

namespace es {
namespace {

/// No screen shows more, and painting more would hold up the window.
constexpr QSize largestImage(2048, 2048);

QImage decodeImage(QByteArray file)
{
    // By name, since guessing would let in SVG, which can load other files.
    const char *format = file.startsWith("\x89PNG") ? "png" : file.startsWith("GIF8") ? "gif" : "jpeg";
    QBuffer buffer(&file);
    QImageReader reader(&buffer, format);
    reader.setAutoDetectImageFormat(false);
    return reader.read();
}

QImage fitForPainting(const QImage &image)
{
    const bool isLarge = image.width() > largestImage.width() || image.height() > largestImage.height();
    return (isLarge ? image.scaled(largestImage, Qt::KeepAspectRatio, Qt::SmoothTransformation) : image)
        .convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

} // namespace

QList<QImage> imagesOf(const ObservedField &field, const BoardStyle &style)
{
    QList<QImage> images;
    for (const QByteArray &file : imageFilesOf(field.value))
        images.append(fitForPainting(decodeImage(file)));
    if (const Pixels pixels = images.isEmpty() ? pixelsOf(field, style) : Pixels(); pixels.width > 0) {
        const QImage image(reinterpret_cast<const uchar *>(pixels.rgb.constData()), pixels.width,
                           pixels.height, 3LL * pixels.width, QImage::Format_RGB888);
        images.append(fitForPainting(image));
    }
    images.removeIf([](const QImage &image) { return image.isNull(); });
    return images;
}

ImageView::ImageView(Timeline &timeline) : TurnView(timeline, tr("Image")) {}

void ImageView::display(const View &view)
{
    // Always in the background: a small file can hold a large image.
    conversion.run(
        true,
        [turn = timeline.shown(), path = view.path, style = timeline.preferences().boardStyle(view.path)] {
            return imagesOf(ObservedField::of(turn, path), style);
        },
        std::bind_front(&ImageView::setImages, this));
}

void ImageView::setImages(const QList<QImage> &images)
{
    m_images = images;
    m_images.removeIf(std::mem_fn(&QImage::isNull));
    QStringList sizes;
    for (const QImage &image : std::as_const(m_images))
        sizes.append(compose("%1 × %2", image.width(), image.height()));
    setAccessibleDescription(sizes.join(", "));
    update();
}

QString ImageView::absence() const
{
    return tr("There is no PNG, JPEG, GIF or array of pixels at this step.");
}

void ImageView::paintEvent(QPaintEvent * /*event*/)
{
    if (m_images.isEmpty())
        return paintAbsence(isConverting() ? QString() : absence());
    const int count = static_cast<int>(m_images.size());
    const int columns = static_cast<int>(std::ceil(std::sqrt(count)));
    const QSizeF place(static_cast<double>(width()) / columns,
                       static_cast<double>(height()) / std::ceil(static_cast<double>(count) / columns));
    QPainter painter(this);
    for (int index = 0; index < count; ++index) {
        const QImage &image = m_images[index];
        const double fitting = std::min((place.width() - theme::unit) / image.width(),
                                        (place.height() - theme::unit) / image.height());
        // Enlarged by whole numbers, pixels stay square and sharp.
        const double scale = !mayEnlarge()  ? std::min(fitting, 1.0)
                             : fitting >= 2 ? std::floor(fitting)
                                            : fitting;
        const int row = index / columns;
        QRectF bounds({}, QSizeF(image.size()) * scale);
        bounds.moveCenter({(index % columns + 0.5) * place.width(), (row + 0.5) * place.height()});
        painter.setRenderHint(QPainter::SmoothPixmapTransform, scale < 2);
        painter.drawImage(bounds.toRect(), image);
    }
}

} // namespace es
