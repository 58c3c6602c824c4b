#pragma once

#include "core/studio/playsession.h"

#include <QWidget>

class QCPBars;
class QCPGraph;
class QCPItemStraightLine;
class QCustomPlot;

namespace es {

/// Each step's reward as a bar, and the return as a line. A click moves the session's cursor.
class RewardPlot : public QWidget
{
    Q_OBJECT

public:
    explicit RewardPlot(PlaySession &session, QWidget *parent = nullptr);

protected:
    void changeEvent(QEvent *event) override;

private:
    void applyTheme();
    void clear();
    void appendTurn();
    void fitAxes(int steps);
    void showCursor();

    PlaySession &m_session;
    QCustomPlot *m_plot;
    QCPBars *m_rewards;
    QCPGraph *m_returns;
    QCPGraph *m_marker;
    QCPItemStraightLine *m_cursorLine;
    double m_lowest = 0.0;
    double m_highest = 0.0;
};

} // namespace es
