#include "mapview.h"

#include "spokenrows.h"

#include "cellcolors.h"

#include "core/shapes/captions.h"
#include "widgets/controls/controls.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

namespace es {

MapView::MapView(Timeline &timeline) : TurnView(timeline, tr("Map"))
{
    setSpokenRows(this, [this] {
        constexpr std::size_t mostSpoken = 500;
        const Board &ground = m_scene.ground;
        return m_scene.sentences(mostSpoken)
               + spokenCells(ground.rows, ground.columns, std::bind_front(&Board::text, &ground));
    });
    setMouseTracking(true);
    connect(&timeline, &Timeline::episodeReplaced, this, [this] {
        conversion.cancel();
        m_reader.reset();
        m_selected = {};
    });
    connect(&timeline, &Timeline::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(&timeline, &Timeline::valuePicked, this, [this](const FieldPath &path) {
        for (const World::Layer &layer : isVisible() ? m_scene.world->layers : std::vector<World::Layer>()) {
            if (const auto thing = std::ranges::find(layer.things, path, &World::Thing::path);
                thing != layer.things.end()) {
                m_selected = {layer.name, thing->id};
                this->timeline.select(path);
            }
        }
    });
    connect(&timeline, &Timeline::pointedAt, this, [this](const FieldPath &path) {
        m_pointedAt = path;
        update();
    });
}

void MapView::display(const View &view)
{
    if (const QString key = environmentKey(timeline.episode()->header());
        std::exchange(m_environment, key) != key) {
        m_axes = {};
        zoom(0);
    }
    if (std::exchange(m_path, view.path) != view.path || !m_reader)
        m_reader = std::make_shared<MapReader>(timeline.episode(), view.path, m_axes);
    const BoardStyle style = timeline.preferences().boardStyle(view.path);
    const int index = timeline.shownIndex();
    // While the reader is at work in the background, this thread must not use it.
    conversion.run(
        conversion.isBusy() || m_reader->bytesToRead(index) > 2 * heavyBytes,
        [reader = m_reader, index, turn = timeline.shown(), style] {
            MapScene scene = reader->sceneAt(index, turn, style);
            return std::pair(std::move(scene), reader->axes());
        },
        [this, style](std::pair<MapScene, MapReader::Axes> read) {
            if (std::exchange(m_style, style) != style)
                m_ground = {};
            m_axes = read.second;
            setScene(std::move(read.first));
        });
}

void MapView::keepAxes()
{
    BoardStyle style = timeline.preferences().boardStyle(m_path);
    style.firstIsRow = style.firstIsRow ? style.firstIsRow : m_axes.firstIsRow;
    style.countsUpward = style.countsUpward ? style.countsUpward : m_axes.countsUpward;
    timeline.preferences().setBoardStyle(m_path, style);
}

void MapView::setScene(MapScene scene)
{
    const auto groundOf = [](const MapScene &each) {
        return std::tie(each.bounds, each.isOnCells, each.countsUpward, each.ground.cells, each.ground.values,
                        each.ground.numbers);
    };
    if (groundOf(scene) != groundOf(m_scene))
        m_ground = {};
    m_painter.reset();
    m_scene = std::move(scene);
    m_legend = MapPainter::legendOf(m_scene, m_style);
    setAccessibleDescription(m_scene.description());
    if (const World::Layer *layer = m_scene.world->layerNamed(m_selected.first);
        layer && !m_selected.second.is_null()) {
        const auto thing = std::ranges::find(layer->things, m_selected.second, &World::Thing::id);
        timeline.select(thing == layer->things.end() ? FieldPath() : thing->path);
    }
    update();
}

QMap<QString, QColor> MapView::usualColors() const
{
    QMap<QString, QColor> colors;
    for (const QString &value : m_scene.ground.values)
        colors[value] = usualCellColor(value);
    for (const World::Layer &layer : m_scene.world->layers)
        colors[layer.name] = MapPainter::lookOf(m_scene, layer, {}).color;
    return colors;
}

QRectF MapView::area() const
{
    const int axis = m_scene.isOnCells ? theme::sectionGap : 2 * theme::sectionGap;
    return rect().adjusted(axis, theme::sectionGap - theme::unit, -theme::sectionGap,
                           -m_legend.heightFor(width()) - theme::unit);
}

QTransform MapView::transform() const
{
    const QRectF room = area();
    const QRectF &bounds = m_scene.bounds;
    double scale = std::min(std::max(1.0, room.width()) / bounds.width(),
                            std::max(1.0, room.height()) / bounds.height());
    scale = (m_scene.isOnCells ? std::min<double>(scale, theme::largestCell) : scale) * m_zoom;
    const QPointF origin = room.center() + m_pan - bounds.center() * scale;
    return {scale, 0, 0, scale, origin.x(), origin.y()};
}

const MapPainter &MapView::mapPainter()
{
    if (const QTransform now = transform(); std::exchange(m_drawnWith, now) != now) {
        m_painter.reset();
        m_ground = {};
    }
    return m_painter ? *m_painter : m_painter.emplace(m_scene, m_style, m_drawnWith);
}

void MapView::paintEvent(QPaintEvent * /*event*/)
{
    if (m_scene.world->isEmpty())
        return paintAbsence(conversion.isBusy() ? QString() : tr("Nothing has a place at this step."));
    const MapPainter &map = mapPainter();
    if (m_ground.size() != size() * devicePixelRatio()) {
        m_ground = QPixmap(size() * devicePixelRatio());
        m_ground.setDevicePixelRatio(devicePixelRatio());
        m_ground.fill(theme::colors().canvas);
        QPainter painter(&m_ground);
        map.paintGround(painter, area());
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_ground);
    const QRectF room = area();
    // On a graph, things stand above the nodes at its edge.
    map.paintThings(painter, m_scene.isOnCells ? room : QRectF(0, 0, width(), room.bottom()));
    const double bottom =
        std::clamp(m_drawnWith.mapRect(m_scene.bounds).bottom(), room.center().y(), room.bottom());
    m_legend.paint(painter, QRect(0, qRound(bottom) + theme::unit, width(), height()));

    constexpr int mostOutlined = 200;
    int outlined = 0;
    for (const MapPainter::Mark &mark : map.marks()) {
        const FieldPath &path = mark.thing->path;
        const bool isPointedAt = !m_pointedAt.empty()
                                 && (isAtOrBelow(path, m_pointedAt)
                                     || (!mark.thing->id.is_null() && isAtOrBelow(m_pointedAt, path)));
        const bool isSelected = path == timeline.selection()
                                && (m_selected.second.is_null() || m_selected.second == mark.thing->id);
        if (!path.empty() && (isSelected || (isPointedAt && ++outlined <= mostOutlined)))
            MapPainter::paintOutline(
                painter, mark, isSelected ? QPen(theme::colors().text, 2) : QPen(theme::colors().quiet, 1.5));
    }
}

void MapView::zoomAround(double factor, const QPointF &point)
{
    constexpr double largest = 200;
    const double before = std::exchange(m_zoom, std::clamp(m_zoom * factor, 1.0, largest));
    const QPointF offset = point - area().center();
    m_pan = m_zoom == 1 ? QPointF() : offset - (offset - m_pan) * m_zoom / before;
    update();
}

void MapView::wheelEvent(QWheelEvent *event)
{
    constexpr double notch = 120;
    zoomAround(std::pow(1.25, event->angleDelta().y() / notch), event->position());
}

void MapView::mousePressEvent(QMouseEvent *event)
{
    m_pressedAt = m_draggedTo = event->position();
}

void MapView::mouseMoveEvent(QMouseEvent *event)
{
    if (m_scene.world->isEmpty())
        return;
    if (event->buttons() == Qt::NoButton) {
        const MapPainter::Mark *mark = mapPainter().markAt(event->position());
        return timeline.pointAt(mark ? mark->thing->path : FieldPath());
    }
    if (m_zoom == 1
        || (m_pressedAt
            && (event->position() - *m_pressedAt).manhattanLength() < QApplication::startDragDistance()))
        return;
    m_pressedAt.reset();
    m_pan += event->position() - std::exchange(m_draggedTo, event->position());
    update();
}

void MapView::mouseReleaseEvent(QMouseEvent *event)
{
    if (std::exchange(m_pressedAt, std::nullopt) && event->button() == Qt::LeftButton)
        pick(event->position(), false);
}

void MapView::mouseDoubleClickEvent(QMouseEvent *event)
{
    pick(event->position(), true);
}

void MapView::pick(const QPointF &point, bool steps)
{
    if (m_scene.world->isEmpty())
        return;
    const MapPainter::Mark *mark = mapPainter().markAt(point);
    m_selected = mark ? std::pair(mark->layer->name, mark->thing->id) : std::pair<QString, Json>();
    timeline.select(mark ? mark->thing->path : FieldPath());
    const QPointF drawn = transform().inverted().map(point);
    const bool hasCell = m_scene.isOnCells && m_scene.bounds.contains(drawn);
    const QPoint cell = m_scene.placeAt(drawn).toPoint();
    const bool isOfRows = m_scene.world->order == Spot::Order::RowColumn;
    const PickedCell picked{cell.x(),
                            cell.y(),
                            m_scene.firstIsRow ? qRound(m_scene.bounds.width()) : 0,
                            !isOfRows,
                            !m_scene.firstIsRow,
                            m_selected.second};
    // A step may replace the scene.
    const Json id = m_selected.second;
    if (hasCell)
        emit cellPicked(picked, steps && id.is_null());
    if (!id.is_null())
        emit idPicked(id, steps);
}

QString MapView::toolTipAt(const QPointF &point)
{
    constexpr qsizetype mostLines = 12;
    const MapPainter::Mark *mark = mapPainter().markAt(point);
    const QPointF drawn = transform().inverted().map(point);
    if (!mark) {
        const QPoint cell = m_scene.placeAt(drawn).toPoint();
        const QPoint onGround(qRound(drawn.x()), std::abs(qRound(drawn.y())));
        const bool hasValue = QRect(0, 0, m_scene.ground.columns, m_scene.ground.rows).contains(onGround);
        return !m_scene.isOnCells || !m_scene.bounds.contains(drawn)
                   ? QString()
                   : compose("(%1, %2)", cell.x(), cell.y())
                         + (hasValue ? compose("\n%1 %2", m_scene.groundName,
                                               m_scene.ground.text(onGround.y(), onGround.x()))
                                     : QString());
    }
    QStringList lines{mark->thing->id.is_null()
                          ? mark->layer->name
                          : compose("%1[%2]", mark->layer->name, plainText(mark->thing->id))};
    const Json *value = mark->thing->value;
    if (value && !value->is_object())
        lines << valueCaption(*value);
    for (const auto &[name, field] :
         value && value->is_object() ? mainFields(*value) : decltype(mainFields({}))())
        lines << compose("%1 %2", name, field->is_object() ? excerpt(*field, 40) : valueCaption(*field));
    return lines.mid(0, mostLines).join('\n');
}

bool MapView::event(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) {
        m_ground = {};
        m_legend = MapPainter::legendOf(m_scene, m_style);
    } else if (event->type() == QEvent::Leave) {
        timeline.pointAt({});
    } else if (event->type() == QEvent::ToolTip && !m_scene.world->isEmpty()) {
        const auto *help = static_cast<QHelpEvent *>(event);
        const QString text = toolTipAt(help->pos());
        QToolTip::showText(help->globalPos(), text.isEmpty() ? text : ui::plainToolTip(text), this,
                           QRect(help->pos(), QSize(1, 1)).marginsAdded(QMargins() + theme::gap));
        return true;
    }
    return TurnView::event(event);
}

} // namespace es
