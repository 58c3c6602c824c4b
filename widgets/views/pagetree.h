#pragma once

#include "core/shapes/webpage.h"

#include <QTreeWidget>

namespace es {

/// A page's accessibility tree, line for line as an agent reads it.
class PageTree : public QTreeWidget
{
    Q_OBJECT

public:
    PageTree();

    /// With `keepsPlace`, the scroll position is kept.
    void setPage(const WebPage &page, bool keepsPlace);
    void setHovered(int index, bool scrolls);
    void select(int index);
    int hovered() const { return m_hovered; }
    int selected() const { return elementOf(currentIndex()); }
    /// The bounds in viewport coordinates.
    QRect boundsOf(int index) const { return visualItemRect(m_items.value(index)); }

signals:
    void hoveredOver(int index);
    void selectedElement(int index);
    /// Emitted on Enter, Space or a double click.
    void chosen(int index);

protected:
    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void drawRow(QPainter *painter, const QStyleOptionViewItem &option,
                 const QModelIndex &index) const override;

private:
    static int elementOf(const QModelIndex &row)
    {
        return row.isValid() ? row.data(Qt::UserRole).toInt() : -1;
    }

    QList<QTreeWidgetItem *> m_items;
    int m_hovered = -1;
};

} // namespace es
