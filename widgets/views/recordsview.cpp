#include "recordsview.h"

namespace es {

RecordsView::RecordsView(Timeline &timeline)
    : TurnView(timeline, {}),
      m_table(new RowTable(
          tr("Records"),
          [this](int row, int column) {
              constexpr qsizetype longest = 1500;
              return row < m_records.rowCount() && column < m_records.headings().size()
                         ? m_records.text(row, column, longest)
                         : QString();
          },
          tr("There are no records at this step.")))
{
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    fillWith(m_table);
    const auto pick = [this](bool steps, const QModelIndex &cell) {
        if (const Json id = m_records.idOf(cell.row(), m_name); !id.is_null())
            emit idPicked(id, steps);
    };
    connect(m_table, &QAbstractItemView::clicked, this,
            [pick](const QModelIndex &cell) { pick(false, cell); });
    connect(m_table, &QAbstractItemView::doubleClicked, this,
            [pick](const QModelIndex &cell) { pick(true, cell); });
}

void RecordsView::display(const View &view)
{
    constexpr int rowsToMeasure = 20;
    constexpr qsizetype widestText = 40;
    const QStringList before = m_records.headings();
    m_value = timeline.shown().sharedField(view.path);
    m_records = Records(*m_value);
    m_name = leafName(view.path);
    if (m_records.headings() != before) {
        std::vector<RowTable::Column> columns;
        for (const QString &heading : m_records.headings()) {
            const int column = static_cast<int>(columns.size());
            qsizetype letters = std::min(heading.size() + 1, widestText);
            for (int row = 0; row < std::min(m_records.rowCount(), rowsToMeasure); ++row)
                letters = std::max(letters, m_records.text(row, column, widestText).size());
            const int width =
                static_cast<int>(letters) * m_table->fontMetrics().horizontalAdvance('0') + theme::sectionGap;
            columns.push_back({heading, width, m_records.rowCount() > 0 && m_records.isNumber(0, column)});
        }
        m_table->setColumns(columns);
    }
    m_table->setRowCount(m_records.rowCount());
}

} // namespace es
