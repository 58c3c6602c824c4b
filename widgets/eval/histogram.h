#pragma once

#include "core/eval/returnbins.h"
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
    void setPairs(const RunComparison &comparison, const QString &nameBefore, const QString &name);

protected:
    void draw() override;

private:
    void drawSeries(const ReturnBins::Series &series, const QString &name, const QColor &color, double width);

    ReturnBins m_bins;
    /// The runs' names for the legend, which only a comparison has.
    QString m_nameBefore;
    QString m_name;
};

} // namespace es
