#pragma once

#include <QTimer>

namespace es {

/// A single-shot timer that is a member of `owner`, and calls `slot` once after each start().
class Delay : public QTimer
{
public:
    template<typename Owner, typename Slot>
    Delay(Owner *owner, Slot slot, std::chrono::milliseconds time = {}) : QTimer(owner)
    {
        setSingleShot(true);
        setInterval(time);
        callOnTimeout(owner, std::move(slot));
    }
};

} // namespace es
