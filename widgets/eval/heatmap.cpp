#include "heatmap.h"

#include "core/base/text.h"
#include "widgets/controls/controls.h"
#include "widgets/views/gridpainter.h"

namespace es {

HeatMap::HeatMap()
{
    ui::describe(this, tr("Heat map"), tr("How often the agent was in each cell, in an average episode"));
}

void HeatMap::setRun(const SharedRun &run, qint64 episodes)
{
    m_run = run;
    m_episodes = episodes;
    const auto visited = std::ranges::count_if(run->visits(), [](qint64 count) { return count > 0; });
    setAccessibleDescription(
        compose("%1 of %2 visited", visited, counted(std::ssize(run->visits()), "cell")));
    update();
}

void HeatMap::paintEvent(QPaintEvent * /*event*/)
{
    constexpr double shades = 1000;
    if (!m_run)
        return;
    const std::vector<qint64> &visits = m_run->visits();
    const auto most = static_cast<double>(std::max<qint64>(1, std::ranges::max(visits)));
    std::vector<int> heat;
    heat.reserve(visits.size());
    for (const qint64 count : visits)
        heat.push_back(static_cast<int>(std::ceil(static_cast<double>(count) / most * shades)));
    QPainter painter(this);
    const QRect map = rect().adjusted(0, 0, 0, -theme::rowHeight);
    painter.setFont(theme::font(theme::Font::Small));
    painter.setPen(theme::colors().quiet);
    painter.drawText(rect().adjusted(0, map.height(), 0, 0), Qt::AlignCenter,
                     tr("Visits to each cell in an average episode"));
    GridPainter(painter, map, *m_run->scene()).paintCells(heat, [&](std::size_t cell) {
        const double mean =
            static_cast<double>(visits[cell]) / static_cast<double>(std::max<qint64>(1, m_episodes));
        return mean < 0.05 ? "<.1" : QString::number(mean, 'f', mean < 9.95 ? 1 : 0);
    });
}

} // namespace es
