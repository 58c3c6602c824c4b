#pragma once

#include "core/base/json.h"

#include <map>
#include <unordered_map>

namespace es::openapp {

/// A page's accessibility trees, one per frame, and the maps from their nodes to elements.
struct AxForest
{
    /// Reads the bids and frames from the reply to DOMSnapshot.captureSnapshot.
    explicit AxForest(const Json &snapshot);

    /// Both maps are keyed by an element's backend id.
    std::unordered_map<std::int64_t, QString> bids;
    std::unordered_map<std::int64_t, std::string> frames;
    /// The nodes that Accessibility.getFullAXTree gives, by the id of their frame.
    std::map<std::string, Json> trees;
};

struct AxText
{
    /// The tree in BrowserGym's format.
    QString text;
    /// The bids in `text`, in line order.
    QStringList bids;
};

AxText flatten(const AxForest &forest, const std::string &mainFrame);

} // namespace es::openapp
