#include "plot.h"

#include "widgets/controls/controls.h"

#include <qcustomplot.h>

namespace es {
namespace {

constexpr qsizetype mostSparsePoints = 100;

void padRange(QCPAxis *axis)
{
    const QCPRange range = axis->range();
    axis->setRange(range.lower - range.size() / 20, range.upper + range.size() / 20);
}

} // namespace

Plot::Plot(const QString &name, const QString &toolTip, bool isOnPanel)
    : canvas(new QCustomPlot), m_isOnPanel(isOnPanel)
{
    ui::describe(this, name, toolTip);
    setLayout(ui::row({canvas}));
    canvas->setFocusPolicy(Qt::NoFocus);
    // QCustomPlot complains on stderr whenever it is folded to nothing.
    canvas->setMinimumSize(2 * theme::rowHeight, 2 * theme::rowHeight);
    canvas->setPlottingHints(QCP::phFastPolylines | QCP::phCacheLabels);
    canvas->axisRect()->setMinimumMargins({0, theme::gap, theme::gap, 0});
    canvas->xAxis->grid()->setVisible(false);
    applyTheme();
}

void Plot::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) {
        applyTheme();
        redraw();
    }
    QWidget::changeEvent(event);
}

void Plot::redraw()
{
    draw();
    canvas->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::setCurve(QCPGraph *graph, const Curve &curve, const QColor &color)
{
    const bool isSparse = curve.x.size() <= mostSparsePoints;
    graph->setName(curve.name);
    graph->setData(curve.x, curve.y, true);
    graph->setPen(QPen(color, isSparse ? 2 : 0));
    graph->setAdaptiveSampling(false);
}

void Plot::applyTheme()
{
    const theme::Colors &colors = theme::colors();
    canvas->setBackground(m_isOnPanel ? colors.panel : colors.canvas);
    for (QCPAxis *axis : {canvas->xAxis, canvas->yAxis, canvas->yAxis2}) {
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelColor(colors.quiet);
        axis->setTickLabelFont(theme::font(theme::Font::Small));
        axis->grid()->setPen(colors.divider);
        axis->grid()->setZeroLinePen(colors.outline);
    }
    canvas->legend->setBrush(m_isOnPanel ? colors.panel : colors.canvas);
    canvas->legend->setBorderPen(Qt::NoPen);
    canvas->legend->setTextColor(colors.text);
    canvas->legend->setFont(theme::font(theme::Font::Small));
}

CurvePlot::CurvePlot(const QString &name) : Plot(name, {}, false) {}

void CurvePlot::setCurves(const std::vector<Curve> &curves)
{
    m_curves = curves;
    redraw();
}

void CurvePlot::draw()
{
    const theme::Colors &colors = theme::colors();
    canvas->clearPlottables();
    QStringList described;
    for (const Curve &curve : m_curves) {
        const QColor color = colors.series[described.size() % colors.series.size()];
        described.append(compose("%1: %2", curve.name, counted(curve.x.size(), "point")));
        QCPGraph *graph = canvas->addGraph();
        setCurve(graph, curve, color);
        if (curve.x.size() <= mostSparsePoints)
            graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, color, 6));
        // The places of a short vector are separate features, which a line would join.
        if (m_curves.size() == 1 && curve.x.size() <= mostSparsePoints)
            graph->setLineStyle(QCPGraph::lsImpulse);
    }
    canvas->xAxis->setRange(0, 1);
    canvas->yAxis->setRange(0, 1);
    canvas->rescaleAxes();
    canvas->yAxis->setRange(canvas->yAxis->range().expanded(0.0));
    padRange(canvas->xAxis);
    padRange(canvas->yAxis);
    canvas->legend->setVisible(m_curves.size() > 1);
    setAccessibleDescription(described.join(", "));
}

} // namespace es
