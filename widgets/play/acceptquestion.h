#pragma once

#include "core/episode/episode.h"

#include <QWidget>

namespace es {

/// Calls `accept`, and asks first if the replay is shorter than the test episode, or seems to win no longer.
void askToAcceptReplay(QWidget *parent, const Episode &stored, const Episode &replayed,
                       const std::function<void()> &accept);

} // namespace es
