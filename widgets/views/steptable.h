#pragma once

#include "core/studio/playsession.h"

#include <QAbstractTableModel>
#include <QTreeView>

namespace es {

/// One row for each turn of the episode being played.
class StepModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column { Number, Action, Observation, Reward, Return, Time, ColumnCount };

    StepModel(const PlaySession &session, QObject *parent);

    int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : m_rows; }
    int columnCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : ColumnCount;
    }
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString text(int row, int column) const;

    const PlaySession &m_session;
    /// The session announces a turn after adding it, and views must be told before.
    int m_rows;
};

/// Its current row is the session's cursor.
class StepTable : public QTreeView
{
    Q_OBJECT

public:
    explicit StepTable(PlaySession &session, QWidget *parent = nullptr);
};

} // namespace es
