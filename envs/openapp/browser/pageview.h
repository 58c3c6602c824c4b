#pragma once

#include "context.h"

namespace es::openapp {

/// What an agent sees of the browser.
struct PageView
{
    /// Gives new elements their bids, and reads the active page.
    static PageView of(Context &context, bool withPicture);

    /// The tabs' URLs. The last tab is the active one.
    QStringList urls = {"about:blank"};
    std::string html = {};
    QString tree = {};
    /// A PNG in base64, or null.
    Json picture = {};
    /// Where the tree's elements are in the picture, or null.
    Json elements = {};
};

} // namespace es::openapp
