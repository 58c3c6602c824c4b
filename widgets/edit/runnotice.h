#pragma once

#include "widgets/controls/notice.h"
#include "widgets/shell/projectcommands.h"

namespace es {

/// Why a project is not running, or what last went wrong in it, with the ways on. Hidden while all is well.
class RunNotice : public Notice
{
    Q_OBJECT

public:
    RunNotice(Workspace &workspace, const ProjectCommands &commands, bool isNarrow);

signals:
    void refreshed();

private:
    void refresh();

    Workspace &m_workspace;
    QPushButton *m_trust;
    QPushButton *m_pass;
    QPushButton *m_withhold;
    QPushButton *m_cancel;
    QPushButton *m_show;
    QPushButton *m_settings;
    QPushButton *m_retry;
    /// A quick restart is over before it is worth a word.
    QTimer m_patience{this};
    bool m_wasStarting = false;
};

} // namespace es
