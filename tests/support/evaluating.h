#pragma once

#include "desktop.h"

namespace es::testing {

inline void evaluate(Desktop &desktop, const QString &policy, int episodes)
{
    WAIT_UNTIL(desktop.studio.openTarget.status() != OpenTarget::Status::Starting);
    desktop.click("Evaluate mode");
    desktop.choose("Kind of policy", policy);
    desktop.fill("Episodes", toQString(episodes));
    Desktop::press(Qt::Key_F9);
    if (policy.contains("model", Qt::CaseInsensitive))
        desktop.reply("Start the run");
    WAIT_UNTIL(!desktop.find("Cancel"));
}

} // namespace es::testing
