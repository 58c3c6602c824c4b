#include "checklist.h"

#include "core/base/text.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace es {

ui::Tone toneOf(CheckResult::Status status)
{
    using enum ui::Tone;
    return std::array{Bad, Warning, Quiet, Good, Quiet, Quiet}.at(static_cast<std::size_t>(status));
}

QString statusText(CheckResult::Status status)
{
    return QStringList{CheckList::tr("✕  Failed"), CheckList::tr("▲  Warning"), CheckList::tr("•  Note"),
                       CheckList::tr("✓  Passed"), CheckList::tr("–  Skipped"), CheckList::tr("○  Waiting")}
        .at(static_cast<int>(status));
}

class CheckList::Painter : public QStyledItemDelegate
{
public:
    explicit Painter(CheckList *list) : QStyledItemDelegate(list), m_list(*list) {}

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        if (index.row() >= std::ssize(m_list.m_rows))
            return;
        const CheckRow &row = m_list.m_rows[index.row()];
        const theme::Colors &colors = theme::colors();
        QRect area = option.rect.adjusted(theme::gap, theme::unit, -theme::gap, -theme::unit);
        const auto draw = [&](const QString &text, theme::Font font, const QColor &colour,
                              Qt::Alignment alignment) {
            painter->setFont(theme::font(font));
            painter->setPen(colour);
            painter->drawText(area, static_cast<int>(alignment) | static_cast<int>(Qt::TextSingleLine),
                              painter->fontMetrics().elidedText(text, Qt::ElideRight, area.width()));
        };
        painter->save();
        if (row.kind == CheckRow::Kind::Heading) {
            draw(row.title.toUpper(), theme::Font::Heading, colors.quiet, Qt::AlignBottom);
            return painter->restore();
        }
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, colors.selection);
        const bool isGroup = row.kind == CheckRow::Kind::Group;
        const bool isDimmed = m_list.m_isOutdated && !isGroup && row.result.info().level > CheckLevel::Static;
        const std::array tones{colors.text, colors.quiet, colors.good, colors.warning, colors.bad};
        const Qt::Alignment firstLine = row.detail.isEmpty() ? Qt::AlignVCenter : Qt::AlignTop;
        area.setLeft(area.left() + (row.isInGroup ? theme::margin : 0));
        draw(!isGroup                              ? statusText(row.status()).left(1)
             : m_list.m_unfolded.contains(row.key) ? QString("▾")
                                                   : QString("▸"),
             theme::Font::Body,
             isGroup || isDimmed ? colors.quiet : tones.at(static_cast<std::size_t>(toneOf(row.status()))),
             firstLine);
        area.setLeft(area.left() + theme::railIconSize);
        draw(row.title, theme::Font::Body, isGroup || isDimmed ? colors.quiet : colors.text, firstLine);
        draw(row.detail, theme::Font::Small, colors.quiet, Qt::AlignBottom);
        painter->restore();
    }

private:
    const CheckList &m_list;
};

CheckList::CheckList() : RowTable(tr("Checks"), std::bind_front(&CheckList::cellText, this))
{
    setColumns({{tr("Check")}});
    horizontalHeader()->hide();
    setItemDelegate(new Painter(this));
    connect(this, &RowTable::selectedRowsChanged, this, [this] {
        if (m_isBeingSet)
            return;
        m_wasPicked = true;
        emit chosen();
    });
    connect(this, &QAbstractItemView::clicked, this,
            [this](const QModelIndex &cell) { toggleGroup(cell.row()); });
}

void CheckList::setReport(const CheckReport &report, bool isOutdated)
{
    m_report = report;
    m_isOutdated = isOutdated;
    showRows();
}

void CheckList::showRows()
{
    m_isBeingSet = true;
    m_rows = checkRowsOf(m_report, m_unfolded);
    setKeys(mapped(m_rows, &CheckRow::key));
    for (int row = 0; row < std::ssize(m_rows); ++row)
        setRowHeight(row, m_rows[row].kind == CheckRow::Kind::Heading ? theme::stageRowHeight
                          : m_rows[row].detail.isEmpty()              ? theme::rowHeight + theme::unit
                                                         : theme::zoomed(theme::twoLineRowHeight));
    // The first row is a heading.
    if (!m_wasPicked || selectedKeys().isEmpty())
        selectRow(1);
    m_isBeingSet = false;
    emit chosen();
}

void CheckList::toggleGroup(int row)
{
    if (row < 0 || row >= std::ssize(m_rows) || m_rows[row].kind != CheckRow::Kind::Group)
        return;
    if (!m_unfolded.remove(m_rows[row].key))
        m_unfolded.insert(m_rows[row].key);
    m_wasPicked = true;
    showRows();
}

void CheckList::keyPressEvent(QKeyEvent *event)
{
    const int row = currentIndex().row();
    const bool isGroup = row >= 0 && row < std::ssize(m_rows) && m_rows[row].kind == CheckRow::Kind::Group;
    const int opening = isGroup && m_unfolded.contains(m_rows[row].key) ? Qt::Key_Left : Qt::Key_Right;
    if (isGroup && QList<int>{Qt::Key_Return, Qt::Key_Enter, Qt::Key_Space, opening}.contains(event->key()))
        return toggleGroup(row);
    RowTable::keyPressEvent(event);
}

QModelIndex CheckList::moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers)
{
    const QModelIndex next = RowTable::moveCursor(action, modifiers);
    if (!next.isValid() || m_rows.at(next.row()).kind != CheckRow::Kind::Heading)
        return next;
    return next.siblingAtRow(next.row() + (action == MoveUp && next.row() > 0 ? -1 : 1));
}

std::optional<CheckRow> CheckList::current() const
{
    const int row = selectionModel()->selectedRows().value(0).row();
    return row >= 0 && row < std::ssize(m_rows) && m_rows[row].kind == CheckRow::Kind::Check
               ? std::optional(m_rows[row])
               : std::nullopt;
}

void CheckList::selectWorst()
{
    selectRow(1);
    scrollToTop();
    m_wasPicked = false;
}

QString CheckList::cellText(int row, int /*column*/) const
{
    if (row >= std::ssize(m_rows))
        return {};
    const CheckRow &shown = m_rows[row];
    QStringList parts{shown.kind == CheckRow::Kind::Check ? statusText(shown.status()) : QString(),
                      shown.title, shown.detail};
    parts.removeAll(QString());
    return parts.join(": ");
}

} // namespace es
