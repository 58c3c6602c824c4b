#include "valuetree.h"

#include "widgets/controls/controls.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTimer>

namespace es {
namespace {

/// An old value that does not fit beside the new one gets a line of its own.
bool needsSecondLine(const QTreeView &view, const QModelIndex &index)
{
    const QString previous = index.data(ValueTreeModel::PreviousRole).toString();
    if (previous.isEmpty())
        return false;
    const QString all = index.data().toString() + previous + index.data(ValueTreeModel::ValueRole).toString();
    return view.fontMetrics().horizontalAdvance(all) + 7 * theme::gap > view.width();
}

class ValueRowDelegate : public QStyledItemDelegate
{
public:
    explicit ValueRowDelegate(QTreeView *view) : QStyledItemDelegate(view), m_view(*view) {}

    QSize sizeHint(const QStyleOptionViewItem & /*option*/, const QModelIndex &index) const override
    {
        return {0, theme::rowHeight + (needsSecondLine(m_view, index) ? theme::margin : 0)};
    }

private:
    const QTreeView &m_view;
};

} // namespace

ValueTree::ValueTree(const QString &name, const FieldPath &root) : m_model(new ValueTreeModel(root, this))
{
    ui::styleRows(this, name);
    setModel(m_model);
    setItemDelegate(new ValueRowDelegate(this));
    setUniformRowHeights(false);
    setFont(theme::font(theme::Font::Code));
    setSelectionMode(NoSelection);
    setExpandsOnDoubleClick(false);
    setIndentation(0);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    header()->setStretchLastSection(true);

    connect(this, &QTreeView::activated, this, &ValueTree::askForMenu);
    connect(this, &QTreeView::expanded, this, [this](const QModelIndex &index) {
        m_openPaths.insert(index.data(ValueTreeModel::PathRole).toString());
        updateGeometry();
    });
    connect(this, &QTreeView::collapsed, this, [this](const QModelIndex &index) {
        m_openPaths.remove(index.data(ValueTreeModel::PathRole).toString());
        updateGeometry();
    });
}

void ValueTree::setValues(SharedJson current, SharedJson previous)
{
    const int scrolled = verticalScrollBar()->value();
    m_model->setValues(std::move(current), std::move(previous));
    reopen({});
    // Rows that open to reveal a change are not remembered as opened by the user.
    const QSet<QString> chosen = m_openPaths;
    const QModelIndex change = m_revealsChanges ? openChanges({}) : QModelIndex();
    m_openPaths = chosen;
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(scrolled);
    updateGeometry();
    // Later, because the layout has not made room yet.
    if (change.isValid())
        QTimer::singleShot(0, this, [this, row = QPersistentModelIndex(change)] { scrollTo(row); });
}

void ValueTree::revealChanges()
{
    m_revealsChanges = true;
    m_model->followItems();
}

QModelIndex ValueTree::openChanges(const QModelIndex &parent)
{
    QModelIndex last;
    for (int row = 0; row < m_model->rowCount(parent); ++row) {
        const QModelIndex index = m_model->index(row, 0, parent);
        if (!index.data(ValueTreeModel::ChangedRole).toBool())
            continue;
        expand(index);
        const QModelIndex below = openChanges(index);
        last = below.isValid() ? below : index;
    }
    return last;
}

void ValueTree::reopen(const QModelIndex &parent)
{
    for (int row = 0; !m_openPaths.isEmpty() && row < m_model->rowCount(parent); ++row) {
        const QModelIndex index = m_model->index(row, 0, parent);
        if (m_model->hasChildren(index)
            && m_openPaths.contains(index.data(ValueTreeModel::PathRole).toString())) {
            expand(index);
            reopen(index);
        }
    }
}

QSize ValueTree::sizeHint() const
{
    int needed = 0;
    for (QModelIndex index = m_model->index(0, 0); index.isValid() && needed < theme::windowHeight;
         index = indexBelow(index))
        needed += sizeHintForIndex(index).height();
    return {theme::narrowestPanel, std::max(needed, theme::rowHeight)};
}

QSize ValueTree::minimumSizeHint() const
{
    return {0, std::min(sizeHint().height(), 3 * theme::rowHeight)};
}

void ValueTree::drawRow(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    const theme::Colors &colors = theme::colors();
    const bool changed = index.data(ValueTreeModel::ChangedRole).toBool();
    const bool opens = m_model->hasChildren(index);
    const QRect row(0, option.rect.top(), viewport()->width(), option.rect.height());

    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(hasFocus() && index == currentIndex() ? QPen(colors.accent) : QPen(Qt::NoPen));
    const FieldPath path =
        m_pointedAt.empty() ? FieldPath() : index.data(ValueTreeModel::PathRole).toString().toStdString();
    const bool isPointedAt =
        !path.empty() && (path == m_pointedAt || (!isExpanded(index) && isAtOrBelow(m_pointedAt, path)));
    painter->setBrush(isPointedAt ? QBrush(colors.selection) : changed ? QBrush(colors.changed) : QBrush());
    painter->drawRoundedRect(QRectF(row).adjusted(0.5, 0.5, -0.5, -0.5), theme::unit, theme::unit);

    QRect free(theme::gap, row.top(), row.width() - 2 * theme::gap, theme::rowHeight);
    for (QModelIndex above = index.parent(); above.isValid(); above = above.parent())
        free.setLeft(free.left() + 3 * theme::unit);
    // Draws from one end of what is still free, and takes that much away.
    const auto draw = [&](const QString &text, Qt::AlignmentFlag side, int mostWidth, const QColor &color) {
        const QString shown = fontMetrics().elidedText(
            text, side == Qt::AlignLeft ? Qt::ElideRight : Qt::ElideMiddle, mostWidth);
        const int used = fontMetrics().horizontalAdvance(shown) + theme::gap;
        painter->setPen(color);
        painter->drawText(free, static_cast<int>(side | Qt::AlignVCenter), shown);
        free.adjust(side == Qt::AlignLeft ? used : 0, 0, side == Qt::AlignLeft ? 0 : -used, 0);
    };

    if (opens)
        draw(isExpanded(index) ? "▾" : "▸", Qt::AlignLeft, free.width(), colors.quiet);
    draw(index.data().toString(), Qt::AlignLeft, free.width() * 3 / 5, colors.text);
    const QString previous = index.data(ValueTreeModel::PreviousRole).toString();
    const bool hasSecondLine = row.height() > theme::rowHeight;
    const int forPrevious =
        changed && !hasSecondLine
            ? std::min(free.width() / 3, fontMetrics().horizontalAdvance(previous + " → "))
            : 0;
    draw(index.data(ValueTreeModel::ValueRole).toString(), Qt::AlignRight, free.width() - forPrevious,
         opens ? colors.quiet : colors.text);
    if (hasSecondLine) {
        free = QRect(theme::gap, row.top() + theme::margin, row.width() - 2 * theme::gap, theme::rowHeight);
        draw(tr("was %1").arg(previous), Qt::AlignRight, free.width(), colors.quiet);
    } else if (changed) {
        draw(previous.isEmpty() ? "•" : "→", Qt::AlignRight, free.width(), colors.quiet);
        draw(previous, Qt::AlignRight, free.width(), colors.quiet);
    }
    painter->restore();
}

void ValueTree::resizeEvent(QResizeEvent *event)
{
    QTreeView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) {
        scheduleDelayedItemsLayout();
        updateGeometry();
    }
}

void ValueTree::mousePressEvent(QMouseEvent *event)
{
    const QModelIndex index = indexAt(event->pos());
    if (event->button() != Qt::LeftButton)
        return;
    setExpanded(index, !isExpanded(index));
    emit picked(index.data(ValueTreeModel::PathRole).toString().toStdString());
}

void ValueTree::mouseMoveEvent(QMouseEvent *event)
{
    emit pointed(indexAt(event->pos()).data(ValueTreeModel::PathRole).toString().toStdString());
}

void ValueTree::leaveEvent(QEvent * /*event*/)
{
    emit pointed({});
}

void ValueTree::pointAt(const FieldPath &path)
{
    m_pointedAt = path;
    viewport()->update();
}

void ValueTree::contextMenuEvent(QContextMenuEvent *event)
{
    askForMenu(event->reason() == QContextMenuEvent::Keyboard ? currentIndex() : indexAt(event->pos()));
}

void ValueTree::askForMenu(const QModelIndex &index)
{
    if (const QString path = index.data(ValueTreeModel::PathRole).toString(); !path.isEmpty())
        emit menuWanted(path.toStdString(), viewport()->mapToGlobal(visualRect(index).center()));
}

void ValueTree::paintEvent(QPaintEvent *event)
{
    QTreeView::paintEvent(event);
    if (m_model->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setFont(theme::font(theme::Font::Body));
    painter.setPen(theme::colors().quiet);
    painter.drawText(viewport()->rect(), Qt::AlignVCenter, tr("No fields"));
}

} // namespace es
