#pragma once

#include <QObject>

namespace es::ui {

/// Connects each of the sender's signals to one slot, which takes none of their arguments.
template<typename Sender, typename Receiver, typename Slot, typename... Signals>
void connectEach(const Sender *sender, const Receiver *receiver, const Slot &slot, Signals... each)
{
    (QObject::connect(sender, each, receiver, slot), ...);
}

} // namespace es::ui
