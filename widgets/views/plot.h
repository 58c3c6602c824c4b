#pragma once

#include "core/shapes/vectors.h"

#include <QWidget>

class QCPGraph;
class QCustomPlot;

namespace es {

/// Axes in the theme's style.
class Plot : public QWidget
{
public:
    /// How many pairs of points a curve is thinned to.
    static constexpr qsizetype buckets = 200;

protected:
    Plot(const QString &name, const QString &toolTip, bool isOnPanel);

    void changeEvent(QEvent *event) override;
    /// Rebuilds the curves after the theme or the data have changed.
    virtual void draw() = 0;
    /// Calls draw(), and paints before the next frame.
    void redraw();
    /// A dense curve gets a thin line, which is a hundred times as fast to paint.
    static void setCurve(QCPGraph *graph, const Curve &curve, const QColor &color);

    QCustomPlot *const canvas;

private:
    void applyTheme();

    const bool m_isOnPanel;
};

/// Curves against their indices.
class CurvePlot : public Plot
{
public:
    explicit CurvePlot(const QString &name);

    void setCurves(const std::vector<Curve> &curves);

protected:
    void draw() override;

private:
    std::vector<Curve> m_curves;
};

} // namespace es
