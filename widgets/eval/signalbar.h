#pragma once

#include "core/eval/taskscores.h"

#include <QWidget>

namespace es {

/// Says what share of a run's tasks a trainer can learn from, over a bar with a part for each group of tasks.
class SignalBar : public QWidget
{
    Q_OBJECT

public:
    SignalBar();

    /// Hides the bar if the run has only one rollout of each task.
    void setScores(const TaskScores &tasks);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QString m_headline;
    std::vector<std::pair<TaskScore::Group, qint64>> m_counts;
    qint64 m_total = 0;
};

} // namespace es
