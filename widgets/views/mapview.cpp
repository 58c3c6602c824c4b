#include "mapview.h"

#include <cmath>

namespace es {

MapView::MapView(Timeline &timeline) : TurnView(timeline, tr("Map")), m_grid(new GridView)
{
    fillWith(m_grid);
    connect(&timeline, &Timeline::episodeReplaced, this, [this] {
        conversion.cancel();
        m_trail = std::make_shared<Trail>();
        m_turnsInferredFrom = 0;
    });
    connect(m_grid, &GridView::picked, this, [this](grid::Position cell, bool isDoubleClick) {
        const bool xIsRow = m_axes.firstIsRow && m_axes.first.ends_with('x');
        emit cellPicked({cell.row, cell.column, m_grid->scene().columns, xIsRow}, isDoubleClick);
    });
}

void MapView::display(const View &view)
{
    if (view.kind == viewkind::position)
        return displayPosition(view.path);
    follow({"/state/agent_x", "/state/agent_y", true});
    const SharedJson state = timeline.shown().state;
    conversion.run(
        isHeavy(*state), [state] { return gridScene(*state); },
        [this, turn = timeline.shownIndex(),
         showsVisits = view.kind == viewkind::visits](std::optional<GridScene> scene) {
            if (scene)
                m_grid->setScene(std::move(*scene), m_trail, turn,
                                 showsVisits ? GridView::Overlay::Visits : GridView::Overlay::Trail);
            showOnly(scene ? m_grid : nullptr);
        });
}

void MapView::displayPosition(const FieldPath &path)
{
    conversion.cancel();
    const Turn &turn = timeline.shown();
    const std::optional<PositionAxes> found = axesOf(turn.field(path), path);
    if (!found)
        return showOnly(nullptr);
    if (found->first != m_axesAsPlayed.first) {
        m_axesAsPlayed = *found;
        m_turnsInferredFrom = 0;
    }
    if (const int turns = std::min(timeline.turnCount(), turnsThatTellAxes);
        std::exchange(m_turnsInferredFrom, turns) != turns)
        m_axesAsPlayed = withAxesAsPlayed(m_axesAsPlayed, *timeline.episode());

    const BoardStyle style = timeline.preferences().boardStyle(path);
    follow({found->first, found->second, style.firstIsRow.value_or(m_axesAsPlayed.firstIsRow),
            style.countsUpward.value_or(m_axesAsPlayed.countsUpward)});
    const std::optional<int> row = gridIndex(turn.field(m_axes.row()));
    const std::optional<int> column = gridIndex(turn.field(m_axes.column()));
    if (!row || !column || !m_trail->staysOnCells())
        return displayTrack();
    m_grid->setScene(sceneAround(turn, m_axes, {*row, *column}, m_trail->reach(), style), m_trail,
                     timeline.shownIndex(), GridView::Overlay::Trail);
    showOnly(m_grid);
}

void MapView::displayTrack()
{
    constexpr int mostPoints = 1000;
    if (!m_track)
        fillWith(m_track = new CurvePlot(tr("Track")));
    const std::vector<double> &across = timeline.numbers(m_axes.column());
    const std::vector<double> &along = timeline.numbers(m_axes.row());
    const int known =
        std::min({timeline.shownIndex(), static_cast<int>(across.size()), static_cast<int>(along.size())});
    Curve track{compose("%1 across, %2 up", pathCaption(m_axes.column()), pathCaption(m_axes.row()))};
    const auto add = [&](double x, double y) {
        if (std::isnan(x) || std::isnan(y))
            return;
        track.x.append(x);
        track.y.append(y);
    };
    for (int index = 0; index < known; index += 1 + known / mostPoints)
        add(across[index], along[index]);
    add(numberOf(timeline.shown().field(m_axes.column())).value_or(noNumber),
        numberOf(timeline.shown().field(m_axes.row())).value_or(noNumber));
    m_track->setTrack(track);
    showOnly(m_track);
}

void MapView::follow(const PositionAxes &axes)
{
    if (std::exchange(m_axes, axes) != axes)
        m_trail = std::make_shared<Trail>();
    const std::vector<double> &rows = timeline.numbers(axes.row());
    const std::vector<double> &columns = timeline.numbers(axes.column());
    const Episode &episode = *timeline.episode();
    const bool isWhole = episode.isWhole();
    for (int index = m_trail->turnCount(); index < std::min(std::ssize(rows), std::ssize(columns)); ++index)
        m_trail->add(rows[index], columns[index],
                     isWhole || index == 0 || episode.facts(index).step == episode.facts(index - 1).step + 1);
}

void MapView::showOnly(const QWidget *part)
{
    m_grid->setVisible(part && part == m_grid);
    if (m_track)
        m_track->setVisible(part == m_track);
}

void MapView::paintEvent(QPaintEvent * /*event*/)
{
    if (m_grid->isHidden() && (!m_track || m_track->isHidden()))
        paintAbsence(tr("There is no position at this step."));
}

} // namespace es
