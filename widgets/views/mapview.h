#pragma once

#include "gridview.h"
#include "plot.h"
#include "turnview.h"

#include "core/shapes/position.h"

namespace es {

/// Where the agent is and has been: on a level's grid, on plain cells, or as a track on a plane.
class MapView : public TurnView
{
    Q_OBJECT

public:
    explicit MapView(Timeline &timeline);

    void display(const View &view) override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void displayPosition(const FieldPath &path);
    void displayTrack();
    void follow(const PositionAxes &axes);
    void showOnly(const QWidget *part);

    GridView *m_grid;
    CurvePlot *m_track = nullptr;
    /// The axes inferred from the play so far, kept from one episode to the next.
    PositionAxes m_axesAsPlayed;
    int m_turnsInferredFrom = 0;
    PositionAxes m_axes;
    std::shared_ptr<Trail> m_trail = std::make_shared<Trail>();
};

} // namespace es
