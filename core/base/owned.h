#pragma once

#include <QObject>

#include <memory>
#include <stop_token>

namespace es {

/// Stopped when `object` is let go by its Owned pointer, or is destroyed.
std::stop_token lifetimeOf(QObject *object);

struct RetireObject
{
    void operator()(QObject *object) const;
};

/// Owns a QObject that may be replaced from inside one of its own signals. Letting it go ends its
/// lifetimeOf(), which drops its tasks and background work, and mutes it. The event loop then deletes it,
/// unless its parent goes first.
template<typename T>
using Owned = std::unique_ptr<T, RetireObject>;

} // namespace es
