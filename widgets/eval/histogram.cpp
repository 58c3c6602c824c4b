#include "histogram.h"

#include "core/base/text.h"
#include "core/eval/runreport.h"
#include "widgets/theme/theme.h"

#include <qcustomplot.h>

namespace es {

Histogram::Histogram()
    : Plot(QObject::tr("Histogram"),
           QObject::tr("Episodes by their return, or in a comparison tasks by their mean. The line is the "
                       "mean, and the bar on top its 95% interval"),
           false)
{
    // In a row of its own, so that it covers no bar.
    canvas->plotLayout()->insertRow(0);
    canvas->plotLayout()->addElement(0, 0, canvas->legend);
    canvas->plotLayout()->setRowStretchFactor(0, 0.001);
    canvas->plotLayout()->setRowSpacing(0);
    canvas->legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
    // An empty legend would otherwise hold the whole chart to its own width.
    canvas->legend->setMaximumSize(QWIDGETSIZE_MAX / 2, QWIDGETSIZE_MAX / 2);
    canvas->legend->setMargins({theme::sectionGap, 0, 0, 0});
}

void Histogram::setPairs(const RunComparison &comparison, const QString &nameBefore, const QString &name)
{
    constexpr qsizetype longestName = 30;
    // Two runs may have one name, and the table calls this one "Before".
    m_nameBefore = QObject::tr("%1 (before)").arg(shortened(nameBefore, longestName));
    m_name = shortened(name, longestName);
    std::vector<double> after;
    std::vector<double> before;
    for (const RunComparison::Pair &pair : comparison.pairs) {
        after.push_back(pair.after);
        before.push_back(pair.before);
    }
    setReturns(after, before);
    if (!after.empty())
        setAccessibleDescription(compose("%1, of %2 and %3", accessibleDescription(), m_nameBefore, m_name));
}

void Histogram::setReturns(const std::vector<double> &returns, const std::vector<double> &before)
{
    m_bins = ReturnBins::of(returns, before);
    const auto count = std::ssize(returns) + std::ssize(before);
    setAccessibleDescription(count == 0 ? QString()
                                        : compose("%1 from %2 to %3", counted(count, "return"),
                                                  scoreText(m_bins.least), scoreText(m_bins.most)));
    redraw();
}

void Histogram::draw()
{
    constexpr double fewestBinsShown = 8;
    const theme::Colors &colors = theme::colors();
    const bool compares = !m_bins.before.counts.isEmpty();

    canvas->clearPlottables();
    canvas->clearItems();
    canvas->setAutoAddPlottableToLegend(compares);
    drawSeries(m_bins.before, m_nameBefore, colors.quiet, 0.9 * m_bins.step);
    drawSeries(m_bins.now, m_name, colors.accent, (compares ? 0.5 : 0.9) * m_bins.step);

    canvas->xAxis->setRange(0, 1);
    canvas->yAxis->setRange(0, 1);
    canvas->rescaleAxes();
    const QCPRange across = canvas->xAxis->range();
    canvas->xAxis->setRange(across.center(),
                            std::max(across.size() + m_bins.step, fewestBinsShown * m_bins.step),
                            Qt::AlignCenter);
    canvas->yAxis->setRange(0, std::max(4.0, canvas->yAxis->range().upper * 1.15));
    const QSharedPointer<QCPAxisTickerFixed> wholeNumbers(new QCPAxisTickerFixed);
    wholeNumbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    wholeNumbers->setTickCount(4);
    canvas->yAxis->setTicker(wholeNumbers);
    canvas->legend->setVisible(compares);
}

void Histogram::drawSeries(const ReturnBins::Series &series, const QString &name, const QColor &color,
                           double width)
{
    if (series.counts.isEmpty())
        return;
    auto *bars = new QCPBars(canvas->xAxis, canvas->yAxis);
    bars->setName(name);
    bars->setData(m_bins.centres, series.counts, true);
    bars->setWidth(width);
    bars->setPen(Qt::NoPen);
    bars->setBrush(theme::blend(theme::colors().canvas, color, &series == &m_bins.now ? 0.75 : 0.45));

    auto *mean = new QCPItemStraightLine(canvas);
    mean->point1->setCoords(series.mean.value, 0);
    mean->point2->setCoords(series.mean.value, 1);
    mean->setPen(QPen(&series == &m_bins.now ? theme::colors().text : color, 1, Qt::DashLine));
    if (std::isnan(series.mean.low))
        return;
    auto *band = new QCPItemRect(canvas);
    for (QCPItemPosition *corner : {band->topLeft, band->bottomRight})
        corner->setTypeY(QCPItemPosition::ptAxisRectRatio);
    band->topLeft->setCoords(series.mean.low, &series == &m_bins.now ? 0.01 : 0.05);
    band->bottomRight->setCoords(series.mean.high, &series == &m_bins.now ? 0.03 : 0.07);
    band->setPen(Qt::NoPen);
    band->setBrush(mean->pen().color());
}

} // namespace es
