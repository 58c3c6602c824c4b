#pragma once

#include "core/base/task.h"
#include "core/episode/episode.h"
#include "core/shapes/views.h"

#include <QSize>

/// Pictures of an episode, drawn off screen by the views that Play uses.

namespace es {

struct ViewExport
{
    SharedEpisode episode;
    /// As Preferences::allLooks() gives them.
    Json looks;
    /// Each turn's best view, unless this is set.
    std::optional<View> view;
    QSize size;
};

/// Saves the last turn as PNG.
Task<> saveLastTurn(ViewExport request, QString path);
/// Saves the turns as a GIF that loops. Of more than 300, it takes that many at even distances.
Task<> saveAnimation(ViewExport request, QString path);

} // namespace es
