#pragma once

#include "core/studio/debug/debugmodel.h"

#include <QTreeWidget>

namespace es {

/// The variables of the paused frame. What is unfolded stays so, and what has changed since the last pause is
/// marked.
class VariableTree : public QTreeWidget
{
    Q_OBJECT

public:
    explicit VariableTree(DebugModel &debug);

    void reload();

private:
    void fill(QTreeWidgetItem *parent, const DebugModel::Variables &variables);
    void unfold(QTreeWidgetItem *item);

    DebugModel &m_debug;
    /// These two are by a variable's names from the top, after its function's.
    QSet<QString> m_unfolded;
    QHash<QString, QString> m_lastValues;
    /// Stopped when the rows go.
    std::stop_source m_rows;
};

} // namespace es
