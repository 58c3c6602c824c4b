#pragma once

#include "controls.h"

#include <QTableView>

namespace es {

/// A table in the theme's style whose cells are asked for when they are drawn. Unlike a QTreeView, its cost
/// does not grow with the number of rows.
class RowTable : public QTableView
{
    Q_OBJECT

public:
    struct Column
    {
        QString heading;
        /// Columns of width 0 share the remaining space.
        int width = 0;
        /// A number column is right-aligned.
        bool isNumber = false;
        ui::Tone tone = ui::Tone::Normal;
    };
    using CellText = std::function<QString(int row, int column)>;

    /// `emptyText` says what to do while there are no rows.
    RowTable(const QString &name, CellText cellText, const QString &emptyText = {});

    void setColumns(const std::vector<Column> &columns);
    void setEmptyText(const QString &text);
    /// Adds or removes rows at the end.
    void setRowCount(int count);
    void removeFirstRows(int count);
    /// Gives each row a key, so that the selection survives reordering.
    void setKeys(const QStringList &keys);
    QStringList selectedKeys() const;
    /// Lets the first column be edited in place.
    void setRenamer(std::function<void(int row, const QString &text)> rename);
    /// Lets single cells override their column's tone.
    void setTones(std::function<std::optional<ui::Tone>(int row, int column)> tones);
    /// Highlights the row as changed. -1 highlights none.
    void setMarkedRow(int row);
    /// Call this when the cells' texts may have changed.
    void refresh();

signals:
    void currentRowChanged(int row);
    void selectedRowsChanged();

protected:
    void paintEvent(QPaintEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    class Model;

    void fitColumns();

    Model *m_model;
    QStringList m_keys;
    QString m_emptyText;
    int m_markedRow = -1;
};

} // namespace es
