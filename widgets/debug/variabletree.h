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
    /// Both are keyed by a variable's path: the function's name, then each name down to the variable.
    QSet<QString> m_unfolded;
    QHash<QString, QString> m_lastValues;
    /// Stopped when the rows are replaced, so that a late reply touches no deleted item.
    std::stop_source m_rows;
};

} // namespace es
