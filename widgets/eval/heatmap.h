#pragma once

#include "core/eval/evalrun.h"

#include <QWidget>

namespace es {

/// Where on a grid a run's agent has been.
class HeatMap : public QWidget
{
public:
    HeatMap();

    /// `run` must have a scene. `episodes` is the number of episodes that ended without an error.
    void setRun(const SharedRun &run, qint64 episodes);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    SharedRun m_run;
    qint64 m_episodes = 0;
};

} // namespace es
