#pragma once

#include "items.h"

namespace es::openapp::tasks {

/// The whole state that a goal asks for: `kept` and `changed` and `added`, and nothing else.
struct WantedState
{
    Verdict judge(const Json &state, const QString &path) const;

    /// The items that the task does not name, which must stay unchanged.
    Items kept;
    /// The items that the task changes or removes, as they were at the start.
    Items named;
    /// The wanted form of the named items that are not removed.
    Items changed;
    Items added;
    /// The page that must be open, or empty if any page will do.
    QString page;
    Json otherApps = Json::object();
};

/// Whether `path` is `page` or lies below it. Nothing lies below the start page.
bool isOnPage(const QString &path, const QString &page);

/// Whether `found` matches `wanted`. "Louvre, Paris" matches "Louvre": a world map saves full addresses.
bool fulfils(const Item &found, const Item &wanted);

} // namespace es::openapp::tasks
