#pragma once

#include "core/studio/target/opentarget.h"
#include "widgets/controls/notice.h"
#include "widgets/shell/projectcommands.h"

namespace es {

/// Why a project is not running, or what last went wrong in it, with the ways on. Hidden while all is well.
class RunNotice : public Notice
{
    Q_OBJECT

public:
    RunNotice(OpenTarget &openTarget, const ProjectCommands &commands, bool isNarrow);

signals:
    void refreshed();

private:
    void refresh();

    OpenTarget &m_openTarget;
    QPushButton *m_trust;
    QPushButton *m_pass;
    QPushButton *m_withhold;
    QPushButton *m_cancel;
    QPushButton *m_show;
    QPushButton *m_convert;
    QPushButton *m_settings;
    QPushButton *m_retry;
    /// A quick restart is over before it is worth a word.
    QTimer m_delay{this};
    bool m_wasStarting = false;
};

} // namespace es
