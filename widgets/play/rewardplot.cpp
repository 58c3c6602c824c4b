#include "rewardplot.h"

#include "widgets/theme/theme.h"

#include <qcustomplot.h>

namespace es {
namespace {

void fitValues(QCPAxis *axis, const QList<double> &values)
{
    const auto [lowest, highest] = std::ranges::minmax(values.isEmpty() ? QList<double>{0.0} : values);
    const double padding = highest > lowest ? (highest - lowest) / 10 : 1.0;
    axis->setRange(lowest - padding, highest + padding);
}

} // namespace

RewardPlot::RewardPlot(Timeline &timeline)
    : Plot(tr("Reward plot"),
           tr("Bars are rewards and the line is the return. Click or drag to look at a step."), true),
      m_timeline(timeline),
      m_bars(canvas->addGraph()),
      m_line(canvas->addGraph()),
      m_marker(canvas->addGraph()),
      m_cursorLine(new QCPItemStraightLine(canvas))
{
    auto wholeSteps = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeSteps->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    canvas->xAxis->setTicker(wholeSteps);
    canvas->yAxis->ticker()->setTickCount(3);
    canvas->yAxis2->ticker()->setTickCount(3);
    m_bars->setLineStyle(QCPGraph::lsImpulse);
    m_bars->setAntialiased(false);
    // The overlay layer is buffered, so scrubbing repaints nothing else.
    m_marker->setLayer("overlay");
    m_cursorLine->setLayer("overlay");
    redraw();
    canvas->replot();

    connect(&timeline, &Timeline::episodeReplaced, this, [this] {
        m_rewards.clear();
        m_returns.clear();
        redraw();
    });
    // In a long episode one step is less than a pixel, so several are drawn at once.
    connect(&timeline, &Timeline::turnsAppended, this, [this] {
        if (m_timeline.turnCount() - std::ssize(m_returns) > m_timeline.turnCount() / buckets)
            redraw();
        else
            m_catchUp.start();
    });
    connect(&timeline, &Timeline::numbersRead, this, &RewardPlot::redraw);
    connect(&timeline.preferences(), &Preferences::changed, this, &RewardPlot::redraw);
    connect(&timeline, &Timeline::cursorMoved, this, &RewardPlot::showCursor);
    const auto scrub = [this](const QMouseEvent *event) {
        if (event->type() == QEvent::MouseButtonPress || event->buttons().testFlag(Qt::LeftButton))
            m_timeline.setCursor(qRound(std::clamp<double>(canvas->xAxis->pixelToCoord(event->position().x()),
                                                           0, m_timeline.turnCount())));
    };
    connect(canvas, &QCustomPlot::mousePress, this, scrub);
    connect(canvas, &QCustomPlot::mouseMove, this, scrub);
}

QColor RewardPlot::pinColor(std::size_t index)
{
    // The first of the series is the return's own.
    const auto &series = theme::colors().series;
    return series[1 + index % (series.size() - 1)];
}

void RewardPlot::draw()
{
    constexpr int fewestSteps = 8;
    const theme::Colors &colors = theme::colors();
    for (auto index = static_cast<int>(m_returns.size()); index < m_timeline.turnCount(); ++index) {
        const TurnFacts facts = m_timeline.episode()->facts(index);
        m_rewards.push_back(facts.step == 0 ? noNumber : facts.reward);
        m_returns.push_back(facts.total);
    }
    const int steps = std::max(m_timeline.turnCount() - 1, fewestSteps);
    const Curve rewards = thinned(m_rewards, buckets);
    const Curve returns = thinned(m_returns, buckets);
    setCurve(m_bars, rewards, colors.wall);
    m_bars->setPen(
        QPen(colors.wall, std::min(3 * theme::unit, width() / 3 / steps), Qt::SolidLine, Qt::FlatCap));
    setCurve(m_line, returns, colors.accent);
    m_marker->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, colors.accent, theme::gap));
    m_cursorLine->setPen(QPen(colors.quiet, 1, Qt::DashLine));
    canvas->xAxis->setRange(-0.025 * steps, 1.05 * steps);
    // The turns of a watched episode are not its steps.
    canvas->xAxis->setTickLabels(m_timeline.turnCount() == 0 || m_timeline.episode()->isWhole());
    fitValues(canvas->yAxis, rewards.y + returns.y + QList<double>{0.0});
    drawPins();
}

void RewardPlot::drawPins()
{
    const std::vector<FieldPath> paths = m_timeline.preferences().pins();
    for (; m_pins.size() > paths.size(); m_pins.pop_back())
        canvas->removeGraph(m_pins.back());
    QList<double> all;
    QStringList described;
    for (std::size_t index = 0; index < paths.size(); ++index) {
        if (index == m_pins.size())
            m_pins.push_back(canvas->addGraph(canvas->xAxis, canvas->yAxis2));
        const Curve curve = thinned(m_timeline.numbers(paths[index]), buckets);
        setCurve(m_pins[index], curve, pinColor(index));
        all += curve.y;
        described.append(compose("%1: %2", pathCaption(paths[index]), counted(curve.y.size(), "point")));
    }
    canvas->yAxis2->setVisible(!paths.empty());
    fitValues(canvas->yAxis2, all);
    setAccessibleDescription(described.join(", "));
}

void RewardPlot::showCursor()
{
    const int index = m_timeline.cursor();
    m_marker->data()->clear();
    if (index >= 0)
        m_marker->addData(index, m_timeline.episode()->facts(index).total);
    m_cursorLine->point1->setCoords(index, 0);
    m_cursorLine->point2->setCoords(index, 1);
    m_marker->layer()->replot();
}

} // namespace es
