#pragma once

#include "core/studio/eval/evalmodel.h"
#include "widgets/controls/commands.h"

class QPushButton;

namespace es {

/// What can be done with the run on show.
class RunActions : public QObject
{
    Q_OBJECT

public:
    /// `mode` is the home of the commands, and the parent of their dialogs.
    RunActions(EvalModel &eval, Commands &commands, QWidget *mode);

    QAction *resume() const { return m_resume; }
    QAction *regrade() const { return m_regrade; }
    QAction *stopComparing() const { return m_stopComparing; }
    QAction *setSuccess() const { return m_changes.first(); }
    QPushButton *createCompareButton();
    QPushButton *createExportButton();
    QPushButton *createMoreButton();

signals:
    void announced(const QString &message);

private:
    void chooseBaseline();
    void exportFile(const QString &filter, const QString &suffix, RunStore::Export format);
    void askForName();
    void report(const Result<> &outcome, const QString &message);
    void refresh();

    EvalModel &m_eval;
    RunStore &m_store;
    QWidget *m_mode;
    QAction *m_resume;
    QAction *m_regrade;
    QAction *m_compare;
    QAction *m_stopComparing;
    QList<QAction *> m_exports;
    /// The actions that modify the run.
    QList<QAction *> m_changes;
    QAction *m_restore;
    QAction *m_open;
};

} // namespace es
