#pragma once

#include "core/scaffold/fields.h"
#include "widgets/controls/controls.h"

namespace es {

/// A new project's action and observation fields, a row each.
class FieldTableEditor : public QWidget
{
    Q_OBJECT

public:
    FieldTableEditor();

    /// Rows that are empty are left out.
    Result<FieldTable> fields() const;

signals:
    void edited();

private:
    void addRow(bool isAction);
    void fit();

    QWidget *m_header;
    QVBoxLayout *m_rows;
    QWidget *m_scroller;
    int m_added = 0;
};

} // namespace es
