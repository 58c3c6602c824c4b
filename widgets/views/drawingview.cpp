#include "drawingview.h"

#include "core/shapes/drawing.h"
#include "core/studio/play/htmlpicture.h"
#include "widgets/theme/theme.h"

#include <QBitmap>

namespace es {
namespace {

/// Environments write for OpenEnv's page, and so use Gradio's variables.
QString drawingStyle()
{
    const theme::Colors &colors = theme::colors();
    return compose(
        "font: 14px Inter, sans-serif; color: %1; --body-text-color: %1; --body-text-color-subdued: %2; "
        "--color-accent: %3; --color-accent-soft: %4; --border-color-primary: %5; --background-fill-primary: "
        "%6; "
        "--background-fill-secondary: %7; --block-background-fill: %7; --font-mono: 'JetBrains Mono', "
        "monospace",
        colors.text.name(), colors.quiet.name(), colors.accent.name(), colors.selection.name(),
        colors.outline.name(), colors.canvas.name(), colors.panel.name());
}

QImage withoutEmptyMargins(const QImage &image)
{
    const QRect used = QRegion(QBitmap::fromImage(image.createAlphaMask())).boundingRect();
    return used.isEmpty() ? image : image.copy(used);
}

} // namespace

void DrawingView::display(const View & /*view*/)
{
    const QString html = drawnHtmlOf(timeline.shown());
    if (const QString address = imageInHtml(html); !address.isEmpty()) {
        m_drawing.drop();
        m_drawn.clear();
        return conversion.run(
            true, [image = Json(address.toStdString())] { return imagesOf({image, image, {}}, {}); },
            std::bind_front(&DrawingView::setImages, this));
    }
    m_wanted = html;
    draw();
}

// Draws one turn at a time and then skips to the latest, so that a held key starts only one browser.
void DrawingView::draw()
{
    if (m_drawing.isRunning() || std::exchange(m_drawn, m_wanted) == m_wanted)
        return;
    m_drawing.start(
        pictureOfHtml(m_drawn, drawingStyle(), size().expandedTo({theme::dialogWidth, theme::windowHeight})),
        [this](const Result<QByteArray> &file) {
            m_problem = file ? QString() : file.error().message + ' ' + file.error().hint;
            setImages(file ? QList{withoutEmptyMargins(QImage::fromData(*file, "png"))} : QList<QImage>());
            draw();
        });
}

} // namespace es
