#pragma once

#include "items.h"

namespace es::openapp::tasks {

/// The whole state that a goal asks for: `kept` and `changed` and `added`, and nothing else.
struct WantedState
{
    Verdict judge(const Json &state, const QString &path) const;

    /// What the task does not name.
    Items kept;
    /// What it changes or removes, as that was at the start.
    Items named;
    /// What becomes of the named items that stay.
    Items changed;
    Items added;
    /// Empty if any page will do.
    QString page;
    Json otherApps = Json::object();
};

/// Whether `path` is `page` or lies below it. Nothing lies below the start page.
bool isOnPage(const QString &path, const QString &page);

/// Also true of "Louvre, Paris" for "Louvre": a map that searches the world saves the whole address.
bool fulfils(const Item &found, const Item &wanted);

} // namespace es::openapp::tasks
