#pragma once

#include "core/eval/scores.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QPushButton;

namespace es {

/// A run's headline figures, each with what qualifies it underneath.
class ScoreStrip : public QWidget
{
    Q_OBJECT

public:
    explicit ScoreStrip(QAction *setSuccess);

    void setScores(const Scores &scores, const RunSettings &settings);

private:
    struct Figure
    {
        void set(const QString &shown, const QString &qualified) const;

        QWidget *whole;
        QLabel *title;
        QLabel *value;
        QLabel *detail;
    };

    Figure addFigure(const QString &title, const QString &toolTip);

    QHBoxLayout *m_row;
    Figure m_mean;
    Figure m_success;
    Figure m_passAtK;
    Figure m_length;
    Figure m_errors;
    Figure m_tokens;
    QPushButton *m_rule;
};

} // namespace es
