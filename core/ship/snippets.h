#pragma once

#include "core/episode/episode.h"
#include "core/hub/space.h"

namespace es {

/// What has been shipped, as far as it is known.
struct Shipped
{
    /// Empty if no image was built.
    QString image = {};
    qint64 imageBytes = 0;
    int port = 0;
    /// The page of each Space, or the pull request.
    QList<QUrl> links = {};
    /// The first Space, unless it got only a pull request.
    std::optional<SpaceInfo> space = {};
    /// The description and the episode come from a server that was played.
    std::optional<Description> description = {};
    SharedEpisode episode = {};
};

struct Snippet
{
    /// "Image", "URL" or "Hub id".
    QString title;
    QString code;
};

/// A Python program for each way in which OpenEnv's client can reach the shipped environment.
std::vector<Snippet> clientSnippets(const Shipped &shipped);

} // namespace es
