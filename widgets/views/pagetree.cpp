#include "pagetree.h"

#include "core/base/text.h"
#include "widgets/controls/controls.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

namespace es {
namespace {

bool choosesElement(const QKeyEvent &press)
{
    return (press.key() == Qt::Key_Return || press.key() == Qt::Key_Enter || press.key() == Qt::Key_Space)
           && !(press.modifiers() & ~Qt::KeypadModifier);
}

} // namespace

PageTree::PageTree()
{
    ui::styleRows(this, tr("Tree of the page"));
    setToolTip(tr("What an agent reads. Enter or a double click acts on an element."));
    setFont(theme::font(theme::Font::Small));
    setFocusPolicy(Qt::StrongFocus);
    setIndentation(theme::gap);
    setItemsExpandable(false);
    setMouseTracking(true);
    setMinimumSize(theme::narrowestPanel / 2, theme::rowHeight);
    header()->setStretchLastSection(true);
    connect(this, &QTreeWidget::currentItemChanged, this, [this] { emit selectedElement(selected()); });
    connect(this, &QTreeWidget::doubleClicked, this,
            [this](const QModelIndex &row) { emit chosen(elementOf(row)); });
}

void PageTree::setPage(const WebPage &page, bool keepsPlace)
{
    constexpr qsizetype longest = 400;
    const int scrolled = keepsPlace ? verticalScrollBar()->value() : 0;
    m_items.clear();
    m_hovered = -1;
    clear();
    QList<QTreeWidgetItem *> roots;
    for (const PageElement &element : page.elements) {
        const QString line = shortened(element.line, longest);
        auto *item = new QTreeWidgetItem(m_items.value(element.parent), {line});
        item->setData(0, Qt::UserRole, static_cast<int>(m_items.size()));
        item->setToolTip(0, ui::plainToolTip(line));
        if (element.takes == PageElement::Takes::Nothing)
            item->setData(0, ui::ToneRole, static_cast<int>(ui::Tone::Quiet));
        if (element.parent < 0)
            roots.append(item);
        m_items.append(item);
    }
    addTopLevelItems(roots);
    expandAll();
    verticalScrollBar()->setValue(scrolled);
}

void PageTree::setHovered(int index, bool scrolls)
{
    m_hovered = index;
    if (scrolls && index >= 0)
        scrollToItem(m_items[index]);
    viewport()->update();
}

void PageTree::select(int index)
{
    setCurrentItem(m_items.value(index));
}

bool PageTree::event(QEvent *event)
{
    if (event->type() == QEvent::Leave)
        emit hoveredOver(-1);
    if (event->type() == QEvent::ShortcutOverride && choosesElement(*static_cast<QKeyEvent *>(event))) {
        event->accept();
        return true;
    }
    return QTreeWidget::event(event);
}

void PageTree::keyPressEvent(QKeyEvent *event)
{
    if (choosesElement(*event))
        emit chosen(selected());
    else
        QTreeWidget::keyPressEvent(event);
}

void PageTree::mouseMoveEvent(QMouseEvent *event)
{
    QTreeWidget::mouseMoveEvent(event);
    emit hoveredOver(elementOf(indexAt(event->pos())));
}

void PageTree::drawRow(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    QTreeWidget::drawRow(painter, option, index);
    if (elementOf(index) != m_hovered)
        return;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(theme::colors().pageHover);
    painter->drawRoundedRect(QRectF(0, option.rect.top(), viewport()->width(), option.rect.height())
                                 .adjusted(0.5, 0.5, -0.5, -0.5),
                             theme::unit, theme::unit);
    painter->restore();
}

} // namespace es
