#pragma once

#include "core/base/delay.h"
#include "core/studio/play/timeline.h"
#include "widgets/views/plot.h"

class QCPItemStraightLine;

namespace es {

/// Each step's reward as a bar, the return as a line, and pinned numbers on the right axis. Dragging moves
/// the timeline's cursor.
class RewardPlot : public Plot
{
    Q_OBJECT

public:
    explicit RewardPlot(Timeline &timeline);

    static QColor pinColor(std::size_t index);

protected:
    void draw() override;

private:
    void drawPins();
    void showCursor();

    Timeline &m_timeline;
    QCPGraph *m_bars;
    QCPGraph *m_line;
    QCPGraph *m_marker;
    QCPItemStraightLine *m_cursorLine;
    std::vector<QCPGraph *> m_pins;
    std::vector<double> m_rewards;
    std::vector<double> m_returns;
    Delay m_catchUp{this, &RewardPlot::redraw, std::chrono::milliseconds(150)};
};

} // namespace es
