#pragma once

#include "core/base/delay.h"
#include "core/studio/target/opentarget.h"
#include "widgets/controls/notice.h"
#include "widgets/shell/projectcommands.h"

namespace es {

/// Shows why a project is not running, or its last error, with buttons to act on it. Hidden if all is well.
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
    QPushButton *m_image;
    QPushButton *m_settings;
    QPushButton *m_retry;
    /// Delays the notice, so that a quick restart does not show it.
    Delay m_delay{this, &RunNotice::refresh, std::chrono::milliseconds(500)};
    bool m_wasStarting = false;
};

} // namespace es
