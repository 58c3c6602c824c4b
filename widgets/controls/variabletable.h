#pragma once

#include "controls.h"

#include "core/project/project.h"

namespace es {

/// Names with their values, a row each. A name can be typed only in a row that was just added.
class VariableTable : public QWidget
{
    Q_OBJECT

public:
    /// `noun` is "variable" or "secret".
    VariableTable(const QString &noun, bool hidesValues);

    void setVariables(const QList<std::pair<QString, QString>> &variables);
    void setVariables(const Variables &variables);
    /// Rows that are empty are left out.
    Result<Variables> variables() const;

signals:
    void edited();

private:
    void addRow(const QString &name, const QString &value);

    const QString m_noun;
    const bool m_hidesValues;
    QVBoxLayout *m_rows;
};

} // namespace es
