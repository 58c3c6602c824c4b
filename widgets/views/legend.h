#pragma once

#include "core/shapes/board.h"

#include <QPainter>

namespace es {

/// The shape that stands for a layer or a kind of cell, so that colour is never the only signal.
enum class Glyph { Disc, Square, Diamond, Hexagon, Triangle, Ring, Tile, Outline, Line };

/// Fills a square of this `side` around `centre`.
void paintGlyph(QPainter &painter, Glyph glyph, const QPointF &centre, double side, const QColor &color);

/// What the colours of a picture mean, in centred rows below it.
struct Legend
{
    struct Entry
    {
        QString text;
        QColor color;
        Glyph glyph = Glyph::Tile;
    };

    /// Adds the board's kinds of cell, or the two ends of its scale. `prefix` goes before each.
    void addCells(const Board &board, const BoardStyle &style, const QString &prefix = {});

    int heightFor(int width) const;
    void paint(QPainter &painter, const QRect &bounds) const;
    /// "drones, parcels".
    QString text() const;

    std::vector<Entry> entries;
};

} // namespace es
