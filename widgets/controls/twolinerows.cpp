#include "twolinerows.h"

#include "followzoom.h"

#include "widgets/theme/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTableView>

namespace es::ui {
namespace {

class TwoLineDelegate : public QStyledItemDelegate
{
public:
    TwoLineDelegate(QAbstractItemView *view, int titleColumn, int detailColumn)
        : QStyledItemDelegate(view), m_titleColumn(titleColumn), m_detailColumn(detailColumn)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem & /*option*/, const QModelIndex & /*index*/) const override
    {
        return {theme::numberColumnWidth, theme::zoomed(theme::twoLineRowHeight)};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        option.widget->style()->drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);
        const int padding = theme::zoomed(theme::unit);
        const QRect area = option.rect.adjusted(theme::gap, padding, -theme::gap, -padding);
        const auto draw = [&](int column, theme::Font font, const QColor &colour,
                              Qt::AlignmentFlag alignment) {
            painter->setFont(theme::font(font));
            painter->setPen(colour);
            const QString text = index.siblingAtColumn(column).data().toString();
            painter->drawText(area, static_cast<int>(alignment) | static_cast<int>(Qt::TextSingleLine),
                              painter->fontMetrics().elidedText(text, Qt::ElideRight, area.width()));
        };
        painter->save();
        draw(m_titleColumn, theme::Font::Body, theme::colors().text, Qt::AlignTop);
        draw(m_detailColumn, theme::Font::Small, theme::colors().quiet, Qt::AlignBottom);
        painter->restore();
    }

private:
    const int m_titleColumn;
    const int m_detailColumn;
};

} // namespace

void showTwoLines(QAbstractItemView *view, int titleColumn, int detailColumn)
{
    view->setItemDelegateForColumn(0, new TwoLineDelegate(view, titleColumn, detailColumn));
    // A table does not ask for its rows' heights.
    if (auto *table = qobject_cast<QTableView *>(view))
        followZoom(table, [table] {
            table->verticalHeader()->setDefaultSectionSize(theme::zoomed(theme::twoLineRowHeight));
        });
}

} // namespace es::ui
