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
        /// 0 shares what room is left.
        int width = 0;
        /// Right-aligned.
        bool isNumber = false;
        ui::Tone tone = ui::Tone::Normal;
    };
    using CellText = std::function<QString(int row, int column)>;

    /// `emptyText` says what to do while there are no rows.
    RowTable(const QString &name, CellText cellText, const QString &emptyText = {});

    void setColumns(const std::vector<Column> &columns);
    void setEmptyText(const QString &text);
    /// Rows come and go at the end.
    void setRowCount(int count);
    void removeFirstRows(int count);
    /// For rows that may be reordered: those with the same keys stay selected.
    void setKeys(const QStringList &keys);
    QStringList selectedKeys() const;
    /// Lets the first column be edited in place.
    void setRenamer(std::function<void(int row, const QString &text)> rename);
    /// For cells that are to have another tone than their column.
    void setTones(std::function<std::optional<ui::Tone>(int row, int column)> tones);
    /// Highlights it as changed; -1 for none.
    void setMarkedRow(int row);
    /// The cells may have other texts now.
    void refresh();

signals:
    void currentRowChanged(int row);
    void selectedRowsChanged();

protected:
    void paintEvent(QPaintEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    class Model;
    Model *m_model;
    QStringList m_keys;
    QString m_emptyText;
    int m_markedRow = -1;
};

} // namespace es
