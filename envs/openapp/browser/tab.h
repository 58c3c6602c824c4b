#pragma once

#include <QString>

#include <set>
#include <string>

namespace es::openapp {

/// A tab's state, as reported by its DevTools events.
struct Tab
{
    std::string session;
    /// The DevTools target id, which is also the id of the main frame.
    std::string target;
    QString url = "about:blank";
    std::set<std::string> loadingFrames = {};
    /// Requests on their way, and frames that have asked for a page that has not begun to load.
    std::set<std::string> awaited = {};
    /// Incremented whenever a frame load or a request begins.
    std::int64_t activity = 0;
};

} // namespace es::openapp
