#pragma once

#include "core/eval/runcomparison.h"
#include "widgets/views/plot.h"

namespace es {

/// How the returns of a run are spread, with its mean and interval, and beside them those of an earlier run.
class Histogram : public Plot
{
public:
    Histogram();

    /// `before` may be empty.
    void setReturns(const std::vector<double> &returns, const std::vector<double> &before);
    void setPairs(const RunComparison &comparison);

protected:
    void draw() override;

private:
    struct Series
    {
        QVector<double> counts;
        Estimate mean;
    };

    void drawSeries(const Series &series, const QString &name, const QColor &color, double width);

    QVector<double> m_centres;
    double m_step = 1;
    Series m_now;
    Series m_before;
};

} // namespace es
