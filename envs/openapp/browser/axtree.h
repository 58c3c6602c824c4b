#pragma once

#include "core/base/json.h"

#include <map>
#include <unordered_map>

namespace es::openapp {

/// A page's accessibility trees, one a frame, and what ties their nodes to elements.
struct AxForest
{
    /// Reads the bids and frames from the reply to DOMSnapshot.captureSnapshot.
    explicit AxForest(const Json &snapshot);

    /// Both by the backend id of an element.
    std::unordered_map<std::int64_t, QString> bids;
    std::unordered_map<std::int64_t, std::string> frames;
    /// The nodes that Accessibility.getFullAXTree gives, by the id of their frame.
    std::map<std::string, Json> trees;
};

struct AxText
{
    /// In BrowserGym's format.
    QString text;
    /// Of its lines, in order.
    QStringList bids;
};

AxText flatten(const AxForest &forest, const std::string &mainFrame);

} // namespace es::openapp
