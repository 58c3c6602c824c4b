#pragma once

#include <QString>

#include <set>
#include <string>

namespace es::openapp {

/// What a page's events have told of it.
struct Tab
{
    std::string session;
    /// Also the id of its main frame.
    std::string target;
    QString url = "about:blank";
    std::set<std::string> loadingFrames = {};
    /// Requests on their way, and frames that have asked for a page that has not begun to load.
    std::set<std::string> awaited = {};
    /// Grows with each of the above that begins.
    std::int64_t activity = 0;
};

} // namespace es::openapp
