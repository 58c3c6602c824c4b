#include "pagepicture.h"

#include "widgets/controls/controls.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace es {
namespace {

/// As `send_keys` spells it. Tab and Escape stay the studio's, or the keyboard could not leave.
QString pageKeysOf(const QKeyEvent &press)
{
    if (press.modifiers() & (Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier))
        return {};
    if (press.key() == Qt::Key_Return || press.key() == Qt::Key_Enter)
        return "\n";
    if (press.key() == Qt::Key_Backspace)
        return "\b";
    return press.text().isEmpty() || press.text().front().category() == QChar::Other_Control ? QString()
                                                                                             : press.text();
}

} // namespace

PagePicture::PagePicture()
{
    setAccessibleName(tr("Picture of the page"));
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_InputMethodEnabled);
    setMouseTracking(true);
    setMinimumSize(theme::narrowestPanel / 2, theme::narrowestPanel / 4);
}

void PagePicture::setPage(std::shared_ptr<const WebPage> page, QImage image, int failed)
{
    m_page = std::move(page);
    m_image = std::move(image);
    m_scaled = {};
    m_failed = failed;
    m_hovered = m_selected = -1;
    update();
}

void PagePicture::setOutlined(bool isOutlined)
{
    m_isOutlined = isOutlined;
    update();
}

void PagePicture::setHovered(int index)
{
    if (std::exchange(m_hovered, index) != index)
        update();
}

void PagePicture::setSelected(int index)
{
    if (std::exchange(m_selected, index) != index)
        update();
}

QRect PagePicture::pictureBounds() const
{
    // The frame takes a pixel.
    const QSize fitted = m_image.size().scaled(size() - QSize(2, 2), Qt::KeepAspectRatio);
    return {QPoint((width() - fitted.width()) / 2, 1), fitted};
}

QRectF PagePicture::boundsOf(int index) const
{
    if (index < 0 || m_image.isNull() || m_page->elements[index].box.isEmpty())
        return {};
    const QRectF picture = pictureBounds();
    const double scale = picture.width() / m_image.width();
    const QRectF &box = m_page->elements[index].box;
    return QRectF(picture.topLeft() + box.topLeft() * scale, box.size() * scale) & picture;
}

int PagePicture::elementAt(const QPointF &point) const
{
    const QRectF picture = pictureBounds();
    return picture.contains(point)
               ? m_page->elementAt((point - picture.topLeft()) * m_image.width() / picture.width())
               : -1;
}

bool PagePicture::event(QEvent *event)
{
    if (event->type() == QEvent::Leave)
        emit hoveredOver(-1);
    if (event->type() == QEvent::ShortcutOverride && m_isPlayable
        && !pageKeysOf(*static_cast<QKeyEvent *>(event)).isEmpty()) {
        event->accept();
        return true;
    }
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const int index = elementAt(help->pos());
    const QString general = m_isPlayable
                                ? tr("Click, type and scroll here to act. A right click only selects.")
                                : tr("The page at this step");
    const bool isTarget = index >= 0 && m_page->elements[index].takes != PageElement::Takes::Nothing;
    QToolTip::showText(help->globalPos(),
                       ui::plainToolTip(isTarget ? m_page->elements[index].line.left(400) : general), this,
                       boundsOf(index).toRect());
    return true;
}

void PagePicture::paintEvent(QPaintEvent * /*event*/)
{
    const QRect picture = pictureBounds();
    if (m_image.isNull() || picture.isEmpty())
        return;
    if (const QSize pixels = picture.size() * devicePixelRatio(); m_scaled.size() != pixels)
        m_scaled = m_image.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);

    const theme::Colors &colors = theme::colors();
    QPainter painter(this);
    painter.fillRect(picture + (QMargins() + 1), hasFocus() ? colors.accent : colors.outline);
    painter.drawImage(picture, m_scaled);
    painter.setClipRect(picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(theme::font(theme::Font::Tag));
    for (int index = 0; m_isOutlined && index < std::ssize(m_page->elements); ++index) {
        if (m_page->elements[index].takes != PageElement::Takes::Nothing)
            paintMark(painter, index, colors.pageMark, false);
    }
    paintMark(painter, m_failed, colors.pageFailure, true);
    paintMark(painter, m_selected, colors.pageMark, true);
    paintMark(painter, m_hovered, colors.pageHover, true);
}

void PagePicture::paintMark(QPainter &painter, int index, const QColor &color, bool isStrong) const
{
    const QRectF bounds = boundsOf(index).toRect();
    if (bounds.isEmpty())
        return;
    const PageElement &element = m_page->elements[index];
    const auto faded = [&](int alpha) { return QColor(color.red(), color.green(), color.blue(), alpha); };
    const bool isTarget = element.takes != PageElement::Takes::Nothing;
    painter.setPen(QPen(faded(isStrong ? 255 : 150), isStrong && isTarget ? 2 : 1,
                        isTarget ? Qt::SolidLine : Qt::DashLine));
    painter.setBrush(isStrong && isTarget ? QBrush(faded(36)) : QBrush());
    painter.drawRoundedRect(bounds.adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);

    // On the corner, where it hides the least of what the element says.
    const QFontMetrics metrics = painter.fontMetrics();
    QRectF tag(0, 0, metrics.horizontalAdvance(element.bid) + 3, metrics.ascent() + 1);
    tag.moveTopRight(
        {bounds.right() + 1, std::max<double>(bounds.top() - tag.height() / 2, pictureBounds().top())});
    painter.setPen(Qt::NoPen);
    painter.setBrush(faded(isStrong ? 255 : 215));
    painter.drawRoundedRect(tag, 2, 2);
    painter.setPen(theme::inkOn(color));
    painter.drawText(tag, Qt::AlignCenter | Qt::TextDontClip, element.bid);
}

void PagePicture::mouseMoveEvent(QMouseEvent *event)
{
    using enum PageElement::Takes;
    const int index = elementAt(event->position());
    const PageElement::Takes takes = index >= 0 && m_isPlayable ? m_page->elements[index].takes : Nothing;
    setCursor(takes == Nothing ? Qt::ArrowCursor : takes == Fill ? Qt::IBeamCursor : Qt::PointingHandCursor);
    if (index != m_hovered)
        emit hoveredOver(index);
}

void PagePicture::mousePressEvent(QMouseEvent *event)
{
    emit pressed(elementAt(event->position()), event->button() == Qt::LeftButton);
}

void PagePicture::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (event->button() == Qt::LeftButton)
        emit pressedAgain();
}

void PagePicture::wheelEvent(QWheelEvent *event)
{
    using enum WheelGesture::Phase;
    const QPoint delta = event->angleDelta();
    emit wheelTurned(std::abs(delta.y()) >= std::abs(delta.x()) ? delta.y() : 0, event->timestamp(),
                     event->phase() == Qt::NoScrollPhase ? Unknown
                     : event->phase() == Qt::ScrollBegin ? Begins
                                                         : GoesOn);
}

void PagePicture::keyPressEvent(QKeyEvent *event)
{
    if ((event->key() == Qt::Key_Down || event->key() == Qt::Key_Up) && !event->isAutoRepeat())
        emit paged(event->key() == Qt::Key_Down);
    else if (const QString keys = pageKeysOf(*event); !keys.isEmpty())
        emit typed(keys);
    else
        QWidget::keyPressEvent(event);
}

void PagePicture::inputMethodEvent(QInputMethodEvent *event)
{
    if (!event->commitString().isEmpty())
        emit typed(event->commitString());
}

} // namespace es
