#pragma once

#include "core/studio/shapes.h"

#include <QPainter>

#include <span>

namespace es {

enum class GridOverlay { Trail, Visits };

/// Draws `scene` as large as fits in the middle of `bounds`. `path` holds the agent's cells so far.
void paintGrid(QPainter &painter, const QRect &bounds, const GridScene &scene,
               std::span<const grid::Position> path, GridOverlay overlay);

/// Where paintGrid() puts a cell.
QRectF gridCellRect(const QRect &bounds, const GridScene &scene, grid::Position cell);

} // namespace es
