#pragma once

#include <QObject>

#include <memory>

namespace es {

struct RetireObject
{
    void operator()(QObject *object) const
    {
        object->blockSignals(true);
        object->deleteLater();
    }
};

/// Owns a QObject that may be replaced from inside one of its own signals. Once let go it emits nothing
/// more, and is deleted by the event loop, or by its parent if that goes first.
template<typename T>
using Owned = std::unique_ptr<T, RetireObject>;

} // namespace es
