#include "histogram.h"

#include "core/base/text.h"
#include "core/eval/runreport.h"
#include "widgets/theme/theme.h"

#include <qcustomplot.h>

#include <set>

namespace es {

namespace {

constexpr double mostBins = 40;

/// The smallest gap between two returns, as far as the first few tell.
double grainOf(const std::vector<double> &values)
{
    constexpr std::size_t sampled = 2000;
    const std::set<double> distinct(values.begin(),
                                    values.begin() + std::min<std::ptrdiff_t>(sampled, std::ssize(values)));
    double grain = 0;
    for (auto value = distinct.begin(); value != distinct.end() && std::next(value) != distinct.end();
         ++value)
        grain = grain == 0 ? *std::next(value) - *value : std::min(grain, *std::next(value) - *value);
    return grain;
}

} // namespace

Histogram::Histogram()
    : Plot(QObject::tr("Histogram"),
           QObject::tr("Episodes by their return. The line is the mean, and the bar on top its 95% interval"),
           false)
{
}

void Histogram::setPairs(const RunComparison &comparison)
{
    std::vector<double> after;
    std::vector<double> before;
    for (const RunComparison::Pair &pair : comparison.pairs) {
        after.push_back(pair.after);
        before.push_back(pair.before);
    }
    setReturns(after, before);
}

void Histogram::setReturns(const std::vector<double> &returns, const std::vector<double> &before)
{
    std::vector<double> all = returns;
    all.insert(all.end(), before.begin(), before.end());
    const auto [least, most] =
        all.empty() ? std::ranges::minmax_result<double>{0, 0} : std::ranges::minmax(all);
    const double range = most / 2 - least / 2;
    // A whole number of the steps that returns come in, or some bins would catch more of them than others.
    const double gap = std::max(grainOf(all), range / 1e6);
    // A few far-apart returns, such as a win and a loss, get slim bars.
    const double grain = range == 0 ? 0 : gap / std::ceil(gap / range * 5);
    const double bins = std::clamp(2 * std::sqrt(static_cast<double>(all.size())), 10.0, mostBins);
    m_step = range == 0 ? std::max(std::abs(most), 1.0) / 10 : grain * std::ceil(range / bins * 2 / grain);
    // What the last bin would reach beyond the returns is shared with the first.
    const double spare = range == 0 ? 0 : m_step - std::fmod(2 * range + grain / 2, m_step);
    const double start = least - (range == 0 ? m_step / 2 : grain * (std::floor(spare / grain / 2) + 0.5));
    const auto binOf = [&](double value) { return static_cast<qsizetype>(value / m_step - start / m_step); };

    m_centres.resize(all.empty() ? 0 : binOf(most) + 1);
    for (qsizetype bin = 0; bin < m_centres.size(); ++bin)
        m_centres[bin] = start + (static_cast<double>(bin) + 0.5) * m_step;
    const auto seriesOf = [&](const std::vector<double> &run) {
        Series series{QVector<double>(run.empty() ? 0 : m_centres.size()), Estimate::ofMean(run)};
        for (const double value : run)
            ++series.counts[std::clamp<qsizetype>(binOf(value), 0, m_centres.size() - 1)];
        return series;
    };
    m_now = seriesOf(returns);
    m_before = seriesOf(before);
    setAccessibleDescription(all.empty() ? QString()
                                         : compose("%1 from %2 to %3", counted(std::ssize(all), "return"),
                                                   scoreText(least), scoreText(most)));
    redraw();
}

void Histogram::draw()
{
    constexpr double fewestBinsShown = 8;
    const theme::Colors &colors = theme::colors();
    const bool compares = !m_before.counts.isEmpty();

    canvas->clearPlottables();
    canvas->clearItems();
    drawSeries(m_before, QObject::tr("Before"), colors.quiet, 0.9 * m_step);
    drawSeries(m_now, QObject::tr("This run"), colors.accent, (compares ? 0.5 : 0.9) * m_step);

    canvas->xAxis->setRange(0, 1);
    canvas->yAxis->setRange(0, 1);
    canvas->rescaleAxes();
    const QCPRange across = canvas->xAxis->range();
    canvas->xAxis->setRange(across.center(), std::max(across.size() + m_step, fewestBinsShown * m_step),
                            Qt::AlignCenter);
    canvas->yAxis->setRange(0, std::max(4.0, canvas->yAxis->range().upper * (compares ? 1.3 : 1.15)));
    const QSharedPointer<QCPAxisTickerFixed> wholeNumbers(new QCPAxisTickerFixed);
    wholeNumbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    wholeNumbers->setTickCount(4);
    canvas->yAxis->setTicker(wholeNumbers);
    canvas->axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignLeft);
    canvas->legend->setVisible(compares);
}

void Histogram::drawSeries(const Series &series, const QString &name, const QColor &color, double width)
{
    if (series.counts.isEmpty())
        return;
    auto *bars = new QCPBars(canvas->xAxis, canvas->yAxis);
    bars->setName(name);
    bars->setData(m_centres, series.counts, true);
    bars->setWidth(width);
    bars->setPen(Qt::NoPen);
    bars->setBrush(theme::blend(theme::colors().canvas, color, &series == &m_now ? 0.75 : 0.45));

    auto *mean = new QCPItemStraightLine(canvas);
    mean->point1->setCoords(series.mean.value, 0);
    mean->point2->setCoords(series.mean.value, 1);
    mean->setPen(QPen(&series == &m_now ? theme::colors().text : color, 1, Qt::DashLine));
    if (std::isnan(series.mean.low))
        return;
    auto *band = new QCPItemRect(canvas);
    for (QCPItemPosition *corner : {band->topLeft, band->bottomRight})
        corner->setTypeY(QCPItemPosition::ptAxisRectRatio);
    band->topLeft->setCoords(series.mean.low, &series == &m_now ? 0.01 : 0.05);
    band->bottomRight->setCoords(series.mean.high, &series == &m_now ? 0.03 : 0.07);
    band->setPen(Qt::NoPen);
    band->setBrush(mean->pen().color());
}

} // namespace es
