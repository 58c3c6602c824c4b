#include "rewardplot.h"

#include "widgets/controls/controls.h"

#include <qcustomplot.h>

namespace es {

RewardPlot::RewardPlot(PlaySession &session, QWidget *parent)
    : QWidget(parent),
      m_session(session),
      m_plot(new QCustomPlot),
      m_rewards(new QCPBars(m_plot->xAxis, m_plot->yAxis)),
      m_returns(m_plot->addGraph()),
      m_marker(m_plot->addGraph()),
      m_cursorLine(new QCPItemStraightLine(m_plot))
{
    ui::describe(this, tr("Reward plot"),
                 tr("Bars are rewards and the line is the return. Click to look at a step."));
    setLayout(ui::row({m_plot}));
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->axisRect()->setMinimumMargins({0, theme::gap, theme::gap, 0});
    m_rewards->setWidth(0.3);

    auto wholeSteps = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeSteps->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    m_plot->xAxis->setTicker(wholeSteps);
    m_plot->xAxis->grid()->setVisible(false);
    m_plot->yAxis->ticker()->setTickCount(3);
    applyTheme();
    clear();

    connect(&session, &PlaySession::episodeReplaced, this, &RewardPlot::clear);
    connect(&session, &PlaySession::turnAppended, this, &RewardPlot::appendTurn);
    connect(&session, &PlaySession::cursorMoved, this, &RewardPlot::showCursor);
    connect(m_plot, &QCustomPlot::mousePress, this, [this](const QMouseEvent *event) {
        const int step = qRound(m_plot->xAxis->pixelToCoord(event->position().x()));
        m_session.setCursor(std::clamp(step, 0, m_session.episode().stepCount()));
    });
}

void RewardPlot::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        applyTheme();
    QWidget::changeEvent(event);
}

void RewardPlot::applyTheme()
{
    const theme::Colors &colors = theme::colors();
    m_plot->setBackground(colors.panel);
    for (QCPAxis *axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelColor(colors.quiet);
        axis->setTickLabelFont(theme::font(theme::Font::Small));
        axis->grid()->setPen(colors.divider);
        axis->grid()->setZeroLinePen(colors.outline);
    }
    m_rewards->setPen(Qt::NoPen);
    m_rewards->setBrush(colors.wall);
    m_returns->setPen(QPen(colors.accent, 2));
    m_marker->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, colors.accent, theme::gap));
    m_cursorLine->setPen(QPen(colors.quiet, 1, Qt::DashLine));
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void RewardPlot::clear()
{
    m_rewards->data()->clear();
    m_returns->data()->clear();
    m_lowest = m_highest = 0.0;
    fitAxes(0);
}

void RewardPlot::appendTurn()
{

    const Episode &episode = m_session.episode();
    const int step = episode.stepCount();
    const double reward = step == 0 ? 0.0 : episode.turn(step).reward().value_or(0.0);
    m_rewards->addData(step, reward);
    m_returns->addData(step, episode.returnAt(step));
    m_lowest = std::min({m_lowest, reward, episode.returnAt(step)});
    m_highest = std::max({m_highest, reward, episode.returnAt(step)});

    fitAxes(step);
}

void RewardPlot::fitAxes(int steps)
{
    constexpr int fewestSteps = 8;
    const double padding = m_highest > m_lowest ? (m_highest - m_lowest) / 10 : 1.0;
    m_plot->xAxis->setRange(-0.2, std::max(steps, fewestSteps) + 0.5);
    m_plot->yAxis->setRange(m_lowest - padding, m_highest + padding);
}

void RewardPlot::showCursor()
{
    const int step = m_session.cursor();
    m_marker->data()->clear();
    if (step >= 0)
        m_marker->addData(step, m_session.episode().returnAt(step));
    m_cursorLine->point1->setCoords(step, 0);
    m_cursorLine->point2->setCoords(step, 1);
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace es
