#pragma once

#include "gridview.h"
#include "turnview.h"

namespace es {

/// A grid level, with where the agent is and has been.
class LevelView : public TurnView
{
    Q_OBJECT

public:
    explicit LevelView(Timeline &timeline);

    void display(const View &view) override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void extendTrail();

    GridView *m_grid;
    std::shared_ptr<Trail> m_trail = std::make_shared<Trail>();
};

} // namespace es
