#pragma once

#include "core/studio/workspace.h"
#include "widgets/controls/commands.h"

namespace es {

/// What can be done with the open project from any mode.
class ProjectCommands : public QObject
{
    Q_OBJECT

public:
    ProjectCommands(Workspace &workspace, Commands &commands, QWidget *window);

    QAction *reload() const { return m_reload; }
    QAction *trust() const { return m_trust; }
    QAction *passSecret() const { return m_passSecret; }
    QAction *withholdSecret() const { return m_withholdSecret; }
    QAction *cancelStart() const { return m_cancel; }
    QAction *showProblem() const { return m_showProblem; }
    QAction *runSettings() const { return m_settings; }
    QAction *keepAsTest() const { return m_keep; }
    QAction *toggleReplay() const { return m_replay; }

signals:
    void problemWanted();
    void announced(const QString &message);

private:
    void keep();
    void answerSecret(bool passes);
    void openElsewhere();
    void refresh();

    Workspace &m_workspace;
    QWidget *m_window;
    QAction *m_reload;
    QAction *m_trust;
    QAction *m_distrust;
    QAction *m_passSecret;
    QAction *m_withholdSecret;
    QAction *m_cancel;
    QAction *m_showProblem;
    QAction *m_settings;
    QAction *m_afresh;
    QAction *m_keep;
    QAction *m_runKept;
    QAction *m_replay;
    QAction *m_elsewhere;
};

} // namespace es
