#pragma once

#include "core/shapes/webpage.h"
#include "core/shapes/wheelgesture.h"

#include <QWidget>

namespace es {

/// A page's screenshot, scaled to fit, with its elements outlined. It reports the user's input as signals.
class PagePicture : public QWidget
{
    Q_OBJECT

public:
    PagePicture();

    /// `failed` is the element that the last action failed on.
    void setPage(std::shared_ptr<const WebPage> page, QImage image, int failed);
    void setOutlined(bool isOutlined);
    void setPlayable(bool isPlayable) { m_isPlayable = isPlayable; }
    void setHovered(int index);
    void setSelected(int index);
    int hovered() const { return m_hovered; }
    int selected() const { return m_selected; }

    /// The bounds in widget coordinates. Empty for an element that is not in the picture.
    QRectF boundsOf(int index) const;

signals:
    void hoveredOver(int index);
    /// Emitted for either mouse button. `acts` is true only for the left one.
    void pressed(int index, bool acts);
    /// The second half of a double click.
    void pressedAgain();
    void wheelTurned(int delta, quint64 milliseconds, es::WheelGesture::Phase phase);
    void paged(bool isDown);
    void typed(const QString &keys);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void inputMethodEvent(QInputMethodEvent *event) override;

private:
    QRect pictureBounds() const;
    int elementAt(const QPointF &point) const;
    void paintMark(QPainter &painter, int index, const QColor &color, bool isStrong) const;

    std::shared_ptr<const WebPage> m_page = std::make_shared<const WebPage>();
    QImage m_image;
    /// The image scaled to its size on screen, cached because hovering repaints often.
    QImage m_scaled;
    int m_hovered = -1;
    int m_selected = -1;
    int m_failed = -1;
    bool m_isOutlined = true;
    bool m_isPlayable = false;
};

} // namespace es
