#include "vectorview.h"

namespace es {

VectorView::VectorView(Timeline &timeline) : TurnView(timeline, {}), m_plot(new CurvePlot(tr("Plot")))
{
    fillWith(m_plot);
}

void VectorView::display(const View &view)
{
    conversion.run(
        isHeavy(timeline.shown().field(view.path)),
        [turn = timeline.shown(), path = view.path] {
            return curvesOf(ObservedField::of(turn, path), Plot::buckets);
        },
        [this](const std::vector<Curve> &curves) { m_plot->setCurves(curves); });
}

} // namespace es
