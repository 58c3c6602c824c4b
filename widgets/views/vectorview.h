#pragma once

#include "plot.h"
#include "turnview.h"

namespace es {

/// Lists of numbers against their indices.
class VectorView : public TurnView
{
public:
    explicit VectorView(Timeline &timeline);

    void display(const View &view) override;

private:
    CurvePlot *m_plot;
};

} // namespace es
