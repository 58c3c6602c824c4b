#pragma once

#include "core/studio/eval/runstore.h"

#include <QWidget>

class QComboBox;

namespace es {

class RowTable;

/// The scores of the run on show, broken down by a field of its tasks.
class BreakdownView : public QWidget
{
    Q_OBJECT

public:
    explicit BreakdownView(RunStore &store);

    bool hasFields() const;

private:
    void listFields();
    void showRows();

    RunStore &m_store;
    QComboBox *m_fields;
    RowTable *m_table;
    QList<QStringList> m_cells;
};

} // namespace es
