#include "rowtable.h"

#include "followzoom.h"

#include "core/base/text.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

namespace es {

class RowTable::Model : public QAbstractTableModel
{
public:
    Model(CellText cellText, QObject *parent) : QAbstractTableModel(parent), m_cellText(std::move(cellText))
    {
    }

    std::function<void(int, const QString &)> rename;
    std::function<std::optional<ui::Tone>(int, int)> tones;

    int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : m_rows; }
    int columnCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        constexpr qsizetype longestCell = 300;
        constexpr qsizetype longestTip = 1500;
        if (!index.isValid())
            return {};
        switch (role) {
        case Qt::DisplayRole:
            return m_cellText(index.row(), index.column()).left(longestCell).replace('\n', ' ');
        case Qt::EditRole:
            return m_cellText(index.row(), index.column());
        case Qt::ToolTipRole:
            return ui::plainToolTip(shortened(m_cellText(index.row(), index.column()), longestTip));
        case Qt::TextAlignmentRole:
            return headerData(index.column(), Qt::Horizontal, role);
        case ui::ToneRole:
            return static_cast<int>((tones ? tones(index.row(), index.column()) : std::nullopt)
                                        .value_or(m_columns[index.column()].tone));
        default:
            return {};
        }
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (orientation != Qt::Horizontal || section >= columnCount())
            return {};
        if (role == Qt::TextAlignmentRole)
            return QVariant::fromValue((m_columns[section].isNumber ? Qt::AlignRight : Qt::AlignLeft)
                                       | Qt::AlignVCenter);
        if (role == Qt::FontRole)
            return theme::font(theme::Font::Body);
        return role == Qt::DisplayRole ? m_columns[section].heading : QVariant();
    }

    Qt::ItemFlags flags(const QModelIndex &index) const override
    {
        return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, rename && index.column() == 0);
    }

    bool setData(const QModelIndex &index, const QVariant &value, int /*role*/) override
    {
        rename(index.row(), value.toString());
        return true;
    }

    void setColumns(const std::vector<Column> &columns)
    {
        beginResetModel();
        m_columns = columns;
        endResetModel();
    }

    int widthOf(int column) const { return m_columns[column].width; }

    void insertAtEnd(int count)
    {
        beginInsertRows({}, m_rows, m_rows + count - 1);
        m_rows += count;
        endInsertRows();
    }

    void remove(int first, int count)
    {
        beginRemoveRows({}, first, first + count - 1);
        m_rows -= count;
        endRemoveRows();
    }

private:
    const CellText m_cellText;
    std::vector<Column> m_columns;
    int m_rows = 0;
};

RowTable::RowTable(const QString &name, CellText cellText, const QString &emptyText)
    : m_model(new Model(std::move(cellText), this)), m_emptyText(emptyText)
{
    ui::styleItems(this, name);
    setModel(m_model);
    setFont(theme::font(theme::Font::Code));
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setMinimumSectionSize(theme::rowHeight);
    verticalHeader()->setDefaultSectionSize(theme::rowHeight);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionsClickable(false);
    ui::followZoom(this, [this] { fitColumns(); });
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex &current) { emit currentRowChanged(current.row()); });
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &RowTable::selectedRowsChanged);
}

void RowTable::setColumns(const std::vector<Column> &columns)
{
    m_model->setColumns(columns);
    for (int index = 0; index < m_model->columnCount(); ++index)
        horizontalHeader()->setSectionResizeMode(index, columns[index].width == 0 ? QHeaderView::Stretch
                                                                                  : QHeaderView::Interactive);
    fitColumns();
}

void RowTable::fitColumns()
{
    for (int index = 0; index < m_model->columnCount(); ++index) {
        const int width = m_model->widthOf(index);
        if (width > 0)
            horizontalHeader()->resizeSection(index, std::max(width, theme::zoomed(width)));
    }
}

void RowTable::setEmptyText(const QString &text)
{
    m_emptyText = text;
    refresh();
}

void RowTable::setRowCount(int count)
{
    const int before = m_model->rowCount();
    if (count > before) {
        m_model->insertAtEnd(count - before);
    } else if (count < before) {
        // Qt would otherwise make a neighbour the current row, as if the user had picked it.
        if (currentIndex().row() >= count)
            selectionModel()->clear();
        m_model->remove(count, before - count);
    }
    refresh();
}

void RowTable::removeFirstRows(int count)
{
    m_model->remove(0, count);
}

void RowTable::setKeys(const QStringList &keys)
{
    if (keys == m_keys)
        return refresh();
    const QStringList selected = selectedKeys();
    const QString current = m_keys.value(currentIndex().row());
    const int row = currentIndex().row();
    m_keys = keys;
    selectionModel()->clear();
    setRowCount(static_cast<int>(keys.size()));
    const auto indexOf = [&](qsizetype at) { return m_model->index(static_cast<int>(at), 0); };
    const int scrolled = verticalScrollBar()->value();
    selectionModel()->setCurrentIndex(
        indexOf(keys.contains(current) ? keys.indexOf(current) : std::min<qsizetype>(row, keys.size() - 1)),
        QItemSelectionModel::NoUpdate);
    verticalScrollBar()->setValue(scrolled);
    for (const QString &key : selected)
        selectionModel()->select(indexOf(keys.indexOf(key)),
                                 QItemSelectionModel::Select | QItemSelectionModel::Rows);
    // After renaming or deleting, the keyboard goes on from the same place.
    if (hasFocus() && !selected.isEmpty() && !selectionModel()->hasSelection())
        selectRow(currentIndex().row());
}

QStringList RowTable::selectedKeys() const
{
    return mapped(selectionModel()->selectedRows(),
                  [&](const QModelIndex &index) { return m_keys.value(index.row()); });
}

void RowTable::setRenamer(std::function<void(int, const QString &)> rename)
{
    m_model->rename = std::move(rename);
}

void RowTable::setTones(std::function<std::optional<ui::Tone>(int, int)> tones)
{
    m_model->tones = std::move(tones);
}

void RowTable::setMarkedRow(int row)
{
    if (std::exchange(m_markedRow, row) != row)
        refresh();
}

void RowTable::refresh()
{
    viewport()->update();
}

void RowTable::paintEvent(QPaintEvent *event)
{
    if (m_markedRow >= 0 && m_markedRow < m_model->rowCount())
        QPainter(viewport())
            .fillRect(0, rowViewportPosition(m_markedRow), viewport()->width(), rowHeight(m_markedRow),
                      theme::colors().changed);
    QTableView::paintEvent(event);
    if (m_model->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setFont(theme::font(theme::Font::Body));
    painter.setPen(theme::colors().quiet);
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, m_emptyText);
}

void RowTable::keyPressEvent(QKeyEvent *event)
{
    // QTableView would move Home and End along the row.
    if (event->key() == Qt::Key_Home || event->key() == Qt::Key_End)
        setCurrentIndex(m_model->index(event->key() == Qt::Key_Home ? 0 : m_model->rowCount() - 1, 0));
    else
        QTableView::keyPressEvent(event);
}

} // namespace es
