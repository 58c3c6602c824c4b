#pragma once

#include <QObject>

#include <memory>
#include <stop_token>

namespace es {

/// Returns a token that is stopped when `object` is released by its Owned pointer, or is destroyed.
std::stop_token lifetimeOf(QObject *object);

struct RetireObject
{
    void operator()(QObject *object) const;
};

/// Owns a QObject that may be replaced from inside one of its own signals. Releasing the object silences its
/// signals and stops its lifetimeOf() token, which drops its tasks and background work. The event loop then
/// deletes it, unless its parent is destroyed first.
template<typename T>
using Owned = std::unique_ptr<T, RetireObject>;

} // namespace es
