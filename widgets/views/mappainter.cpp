#include "mappainter.h"

#include "cellcolors.h"
#include "cellgeometry.h"

#include "widgets/theme/theme.h"

namespace es {
namespace {

using MapShape = World::Shape;

/// Areas lie under lines, and those under points, of which agents are on top.
int depthOf(const World::Layer &layer)
{
    switch (layer.shape) {
    case MapShape::Point:
        return layer.role == MapRole::Obstacle ? 0 : layer.role == MapRole::Agent ? 5 : 4;
    case MapShape::Path:
        return 2;
    case MapShape::Node:
        return 3;
    default:
        return 1;
    }
}

/// 1, 2 or 5 times a power of ten, and at least `least`.
double roundStep(double least)
{
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

} // namespace

MapPainter::MapPainter(const MapScene &scene, const BoardStyle &style, const QTransform &view)
    : m_scene(scene), m_style(style), m_view(view)
{
    const double room = std::sqrt(scene.bounds.width() * scene.bounds.height()
                                  / static_cast<double>(std::max<std::size_t>(1, scene.world->thingCount())));
    m_side =
        scene.isOnCells ? std::clamp(m_cell * 0.64, 4.0, 44.0) : std::clamp(room * m_cell * 0.4, 5.0, 22.0);
    std::vector<const World::Layer *> layers;
    for (const World::Layer &layer : scene.world->layers)
        layers.push_back(&layer);
    std::ranges::stable_sort(layers, {}, [](const World::Layer *layer) { return depthOf(*layer); });
    for (const World::Layer *layer : layers) {
        for (const World::Thing &thing : layer->things) {
            const bool isPoint = layer->shape == MapShape::Point || layer->shape == MapShape::Node;
            const double side = layer->shape == MapShape::Node                        ? m_side * 1.2
                                : scene.isOnCells && layer->role == MapRole::Obstacle ? m_cell * 0.94
                                                                                      : m_side;
            m_marks.push_back({layer, &thing,
                               isPoint ? QRectF(onScreen(thing.points.first()) - QPointF(side, side) / 2,
                                                QSizeF(side, side))
                                       : view.mapRect(scene.extentOf(thing, layer->shape))});
        }
    }
    placePoints();
}

// Things in one place share its cell, or stand around its node.
void MapPainter::placePoints()
{
    QHash<QPoint, QVarLengthArray<Mark *, 2>> byPlace;
    byPlace.reserve(std::ssize(m_marks));
    for (Mark &mark : m_marks) {
        if (depthOf(*mark.layer) > 3)
            byPlace[mark.box.center().toPoint()].push_back(&mark);
    }
    const bool isOnNodes = !m_scene.world->layout.empty();
    for (const QVarLengthArray<Mark *, 2> &marks : std::as_const(byPlace)) {
        const auto count = static_cast<int>(marks.size());
        const int columns = isOnNodes ? std::min(count, 5) : static_cast<int>(std::ceil(std::sqrt(count)));
        const int rows = (count + columns - 1) / columns;
        const double pitch =
            m_scene.isOnCells ? std::min(m_cell * 0.92, m_side * 2) / columns : m_side * 1.15;
        for (int index = 0; index < count && (count > 1 || isOnNodes); ++index) {
            const int row = index / columns;
            const QPointF offset(index % columns - (columns - 1) / 2.0,
                                 isOnNodes ? -1.15 - row : row - (rows - 1) / 2.0);
            const QPointF centre = marks[index]->box.center() + offset * pitch;
            marks[index]->box.setSize(QSizeF(1, 1) * std::min(m_side, pitch * 0.92));
            marks[index]->box.moveCenter(centre);
        }
    }
}

Legend::Entry MapPainter::lookOf(const MapScene &scene, const World::Layer &layer, const BoardStyle &style)
{
    const theme::Colors &colors = theme::colors();
    const auto &series = colors.series;
    const auto ranked = [&](std::initializer_list<std::pair<QColor, Glyph>> looks) {
        return *(looks.begin() + scene.layerRanks.value(layer.name) % std::ssize(looks));
    };
    using enum Glyph;
    const auto [color, glyph] =
        layer.shape == MapShape::Node ? std::pair(colors.wall, Disc)
        : layer.role == MapRole::Agent
            ? ranked({{colors.accent, Disc}, {series[4], Hexagon}, {series[3], Disc}})
        : layer.role == MapRole::Goal
            ? ranked({{colors.goalMark, Ring}, {series[4], Outline}, {series[5], Ring}})
        : layer.role == MapRole::Obstacle
            ? ranked({{colors.wall, Tile}, {theme::blend(colors.wall, series[1], 0.4), Tile}})
        : layer.role == MapRole::Hazard ? ranked({{colors.hazardMark, Triangle}, {series[1], Diamond}})
                                        : ranked({{series[6], Square},
                                                  {series[2], Diamond},
                                                  {series[3], Hexagon},
                                                  {series[1], Triangle},
                                                  {series[5], Square},
                                                  {series[4], Diamond},
                                                  {series[7], Hexagon}});
    const QColor set(style.looks.contains(layer.name) ? style.looks.at(layer.name).color : QString());
    return {layer.name, set.isValid() ? set : color,
            layer.shape == MapShape::Path ? Line
            : depthOf(layer) == 1         ? Outline
                                          : glyph};
}

Legend MapPainter::legendOf(const MapScene &scene, const BoardStyle &style)
{
    Legend legend;
    for (const World::Layer &layer : scene.world->layers)
        legend.entries.push_back(lookOf(scene, layer, style));
    legend.addCells(scene.ground, style, scene.groundName + ' ');
    return legend;
}

const MapPainter::Mark *MapPainter::markAt(const QPointF &point) const
{
    const auto found = std::find_if(m_marks.rbegin(), m_marks.rend(), [&](const Mark &mark) {
        return mark.layer->shape == MapShape::Path
                   ? std::ranges::any_of(mark.thing->points,
                                         [&](const QPointF &each) {
                                             return QLineF(onScreen(each), point).length() < m_side / 2;
                                         })
                   : mark.box.marginsAdded(QMarginsF() + 2).contains(point);
    });
    return found == m_marks.rend() ? nullptr : &*found;
}

void MapPainter::paintGround(QPainter &painter, const QRectF &area) const
{
    const theme::Colors &colors = theme::colors();
    const QRectF floor = m_view.mapRect(m_scene.bounds) & area;
    if (!m_scene.world->layout.empty() || floor.isEmpty())
        return;
    const QImage ground = colorsOfCells(m_scene.ground, m_style);
    const bool hasTiles = m_scene.isOnCells && m_cell >= CellGeometry::smallestDetailed;
    painter.save();
    painter.setClipRect(area);
    painter.setRenderHint(QPainter::Antialiasing);
    if (hasTiles) {
        const QRect cells = m_view.inverted()
                                .mapRect(floor.marginsRemoved(QMarginsF() + 1))
                                .translated(0.5, 0.5)
                                .toAlignedRect();
        for (int y = cells.top(); y <= cells.bottom(); ++y) {
            for (int x = cells.left(); x <= cells.right(); ++x) {
                const QColor color = ground.valid(x, std::abs(y))
                                         ? theme::blend(colors.floor, ground.pixelColor(x, std::abs(y)), 0.8)
                                         : colors.floor;
                paintGlyph(painter, Glyph::Tile, m_view.map(QPointF(x, y)),
                           m_cell - std::clamp(m_cell / 24, 1.0, 3.0), color);
            }
        }
    } else {
        painter.fillRect(floor, colors.floor);
        painter.setTransform(QTransform::fromScale(1, m_scene.countsUpward ? -1 : 1) * m_view, true);
        painter.drawImage(QPointF(-0.5, -0.5), ground);
    }
    painter.restore();
    paintAxes(painter, floor);
}

void MapPainter::paintAxes(QPainter &painter, const QRectF &floor) const
{
    const QRectF shown = m_view.inverted().mapRect(floor);
    const double ySign = m_scene.countsUpward ? -1 : 1;
    painter.setFont(theme::font(theme::Font::Small));
    for (const bool isAcross : {true, false}) {
        const double scale = isAcross ? m_scene.widthScale : ySign;
        const auto [low, high] = std::minmax({(isAcross ? shown.left() : shown.top()) / scale,
                                              (isAcross ? shown.right() : shown.bottom()) / scale});
        const double pixels = m_scene.isOnCells ? 22 : 70;
        const double step =
            std::max(m_scene.isOnCells ? 1.0 : 0.0, roundStep(pixels / m_cell / std::abs(scale)));
        for (int count = 0; count <= (high - low) / step && (isAcross || !m_scene.world->isLine); ++count) {
            const double value = (std::ceil(low / step) + count) * step;
            const QPointF at = m_view.map(QPointF(value * scale, value * scale));
            if (value > high)
                break;
            painter.setPen(theme::colors().canvas);
            if (!m_scene.isOnCells)
                painter.drawLine(isAcross ? QLineF(at.x(), floor.top(), at.x(), floor.bottom())
                                          : QLineF(floor.left(), at.y(), floor.right(), at.y()));
            painter.setPen(theme::colors().quiet);
            painter.drawText(
                isAcross ? QRectF(at.x() - 50, floor.top() - 20, 100, 18)
                         : QRectF(floor.left() - 106, at.y() - 9, 100, 18),
                static_cast<int>(Qt::AlignVCenter | (isAcross ? Qt::AlignHCenter : Qt::AlignRight)),
                QString::number(value + 0.0, 'g', 7));
        }
    }
}

void MapPainter::paintTrails(QPainter &painter) const
{
    constexpr std::size_t mostSmoothLines = 300;
    const bool isSmooth = m_scene.trail.size() <= mostSmoothLines;
    painter.setRenderHint(QPainter::Antialiasing, isSmooth);
    for (const World::Layer &layer : m_scene.world->layers) {
        const QColor color = lookOf(m_scene, layer, m_style).color;
        std::array<QList<QLineF>, 2> lines;
        for (std::size_t index = 0; index < m_scene.trail.size(); ++index) {
            if (const MapScene::Move &move = m_scene.trail[index]; move.layer == layer.name)
                lines.at(index + m_scene.latestMoves >= m_scene.trail.size() ? 1 : 0)
                    .emplace_back(onScreen(move.from), onScreen(move.to));
        }
        for (const bool isLatest : {false, true}) {
            painter.setPen(QPen(theme::blend(theme::colors().floor, color, isLatest ? 1 : 0.5),
                                isSmooth ? std::clamp(m_side / 9, 1.5, 3.5) : 0, Qt::SolidLine,
                                Qt::RoundCap));
            painter.drawLines(lines.at(isLatest ? 1 : 0));
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
}

void MapPainter::paintShape(QPainter &painter, const Mark &mark, const QColor &color) const
{
    const MapShape shape = mark.layer->shape;
    QPolygonF points;
    for (const QPointF &point : mark.thing->points)
        points << onScreen(point);
    painter.save();
    if (m_scene.isOnCells)
        painter.setClipRect(m_view.mapRect(m_scene.bounds).marginsAdded(QMarginsF() + 1), Qt::IntersectClip);
    QColor wash = color;
    wash.setAlphaF(mark.layer->role == MapRole::Obstacle ? 0.9F : 0.2F);
    painter.setBrush(wash);
    painter.setPen(QPen(color, 1.5, mark.layer->role == MapRole::Obstacle ? Qt::SolidLine : Qt::DashLine));
    if (shape == MapShape::Rectangle) {
        painter.drawRoundedRect(mark.box, theme::unit, theme::unit);
    } else if (shape == MapShape::Circle) {
        painter.drawEllipse(mark.box);
    } else if (shape == MapShape::Polygon) {
        painter.drawPolygon(points);
    } else {
        painter.setPen(
            QPen(color, std::clamp(m_side / 5, 1.5, 8.0), Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(points);
        paintGlyph(painter, Glyph::Disc, points.first(), m_side / 2, color);
    }
    painter.restore();
}

void MapPainter::paintLabel(QPainter &painter, const Mark &mark, const QColor &color, QRegion &taken) const
{
    constexpr qsizetype longest = 14;
    const auto look = m_style.looks.find(mark.layer->name);
    const bool hasSymbol = look != m_style.looks.end() && !look->second.symbol.isEmpty();
    const QString text = hasSymbol                  ? look->second.symbol
                         : mark.thing->id.is_null() ? QString()
                                                    : excerpt(mark.thing->id, longest);
    if (text.isEmpty() || mark.box.width() < 12 || mark.layer->shape == MapShape::Path)
        return;
    const bool isInside = painter.fontMetrics().horizontalAdvance(text) <= mark.box.width() - 4;
    const Glyph glyph = lookOf(m_scene, *mark.layer, m_style).glyph;
    const bool isOpen = glyph == Glyph::Ring || glyph == Glyph::Outline;
    painter.setPen(isInside && !isOpen ? theme::inkOn(color) : theme::colors().text);
    const int width = painter.fontMetrics().horizontalAdvance(text) + theme::unit;
    const QRectF room = isInside ? mark.box
                                 : QRectF(mark.box.center().x() - width / 2.0, mark.box.bottom(), width,
                                          painter.fontMetrics().height());
    if (!isInside && taken.intersects(room.toRect()))
        return;
    taken += room.toRect();
    painter.drawText(room, Qt::AlignCenter, text);
}

void MapPainter::paintThings(QPainter &painter, const QRectF &area) const
{
    constexpr std::size_t mostLabelled = 150;
    painter.save();
    painter.setClipRect(area);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme::colors().wall, 1.5));
    for (const QLineF &edge : m_scene.world->edges)
        painter.drawLine(onScreen(edge.p1()), onScreen(edge.p2()));

    const double ratio = painter.device()->devicePixelRatio();
    const World::Layer *layer = nullptr;
    Legend::Entry look;
    // Stamping a picture of a glyph is many times faster than drawing it.
    QPixmap stamp;
    bool hasTrails = false;
    std::vector<std::pair<const Mark *, QColor>> visible;
    for (const Mark &mark : m_marks) {
        if (depthOf(*mark.layer) > 2 && !std::exchange(hasTrails, true))
            paintTrails(painter);
        if (std::exchange(layer, mark.layer) != mark.layer) {
            look = lookOf(m_scene, *layer, m_style);
            stamp = {};
        }
        if (!area.intersects(mark.box.marginsAdded(QMarginsF() + m_side)))
            continue;
        if (!mark.thing->id.is_null() || m_style.looks.contains(layer->name))
            visible.emplace_back(&mark, look.color);
        if (layer->shape != MapShape::Point && layer->shape != MapShape::Node) {
            paintShape(painter, mark, look.color);
        } else if (layer->things.size() <= mostLabelled || mark.box.width() > theme::largestCell) {
            paintGlyph(painter, look.glyph, mark.box.center(), mark.box.width(), look.color);
        } else {
            if (stamp.isNull()) {
                const int side = qCeil(std::max(m_side, mark.box.width()) * ratio);
                stamp = QPixmap(side, side);
                stamp.fill(Qt::transparent);
                QPainter stamper(&stamp);
                stamper.setRenderHint(QPainter::Antialiasing);
                paintGlyph(stamper, look.glyph, QPointF(side, side) / 2, side, look.color);
            }
            painter.drawPixmap(QRect(mark.box.topLeft().toPoint(), QSize(1, 1) * qCeil(mark.box.width())),
                               stamp);
        }
    }
    painter.setFont(theme::font(theme::Font::Small));
    QRegion taken;
    for (std::size_t index = 0; index < visible.size() && visible.size() <= mostLabelled; ++index)
        paintLabel(painter, *visible[index].first, visible[index].second, taken);
    painter.restore();
}

void MapPainter::paintOutline(QPainter &painter, const Mark &mark, const QPen &pen)
{
    const QRectF box = mark.box.marginsAdded(QMarginsF() + 3);
    const bool isRound = mark.layer->shape == MapShape::Circle || depthOf(*mark.layer) > 2;
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(box, isRound ? box.width() / 2 : theme::unit,
                            isRound ? box.height() / 2 : theme::unit);
}

} // namespace es
