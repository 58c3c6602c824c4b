#include "levelview.h"

namespace es {

LevelView::LevelView(Timeline &timeline) : TurnView(timeline, tr("Level")), m_grid(new GridView)
{
    fillWith(m_grid);
    connect(&timeline, &Timeline::episodeReplaced, this, [this] {
        conversion.cancel();
        m_trail = std::make_shared<Trail>();
    });
    connect(m_grid, &GridView::picked, this, [this](grid::Position cell, bool isDoubleClick) {
        emit cellPicked({cell.row, cell.column, m_grid->scene().columns, true}, isDoubleClick);
    });
}

void LevelView::display(const View &view)
{
    extendTrail();
    const SharedJson state = timeline.shown().state;
    conversion.run(
        isHeavy(*state), [state] { return gridScene(*state); },
        [this, turn = timeline.shownIndex(),
         showsVisits = view.kind == viewkind::visits](std::optional<GridScene> scene) {
            if (scene)
                m_grid->setScene(std::move(*scene), m_trail, turn,
                                 showsVisits ? GridView::Overlay::Visits : GridView::Overlay::Trail);
            m_grid->setVisible(scene.has_value());
        });
}

void LevelView::extendTrail()
{
    const std::vector<double> &rows = timeline.numbers("/state/agent_x");
    const std::vector<double> &columns = timeline.numbers("/state/agent_y");
    const Episode &episode = *timeline.episode();
    const bool isWhole = episode.isWhole();
    for (int index = m_trail->turnCount(); index < std::min(std::ssize(rows), std::ssize(columns)); ++index)
        m_trail->add(rows[index], columns[index],
                     isWhole || index == 0 || episode.facts(index).step == episode.facts(index - 1).step + 1);
}

void LevelView::paintEvent(QPaintEvent * /*event*/)
{
    if (m_grid->isHidden())
        paintAbsence(tr("There is no level at this step."));
}

} // namespace es
