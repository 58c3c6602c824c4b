#pragma once

#include "debugcommands.h"

#include "widgets/controls/notice.h"
#include "widgets/controls/rowtable.h"

namespace es {

class VariableTree;

/// Beside the editor while a step is debugged: where it is paused, the stack, the variables and expressions.
class DebugPanel : public QWidget
{
    Q_OBJECT

public:
    DebugPanel(DebugModel &debug, const DebugCommands &commands);

    void takeFocus() { m_expression->setFocus(); }

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    QString stackText(int row, int column) const;
    void evaluate();
    void print(const QString &text);
    void refresh();

    DebugModel &m_debug;
    Notice *m_status;
    Notice *m_warning;
    QPushButton *m_continue;
    QPushButton *m_pause;
    RowTable *m_stack;
    VariableTree *m_variables;
    QPlainTextEdit *m_results;
    QLineEdit *m_expression;
    QStringList m_history;
    qsizetype m_recalled = 0;
    /// Delays the status "running", so that stepping over a quick line does not flicker.
    Delay m_slowLine{this, &DebugPanel::refresh, std::chrono::milliseconds(200)};
};

} // namespace es
