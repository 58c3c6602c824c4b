#pragma once

#include "core/base/delay.h"

#include <QObject>

#include <deque>
#include <map>

namespace es {

/// The latest lines that the environment and its tools have printed, and the step that each came with.
class RunLog : public QObject
{
    Q_OBJECT

public:
    static constexpr std::size_t mostLines = 5000;
    static constexpr int noStep = -1;

    struct Line
    {
        QString text;
        int step = noStep;
    };

    void append(const QString &text);
    void clear();
    /// Lines appended between beginTurn() and endTurn() belong to that step of the live episode.
    void beginTurn();
    void endTurn(int step);

    const std::deque<Line> &lines() const { return m_lines; }
    /// The start of what that turn of the live episode printed.
    QString printedAt(int step) const;
    bool hasPrintedInTurns() const { return !m_byStep.empty(); }

signals:
    /// Emitted at most a few times a second.
    void changed();

private:
    void announce();

    std::deque<Line> m_lines;
    std::size_t m_linesInTurn = 0;
    QString m_printedInTurn;
    std::map<int, QString> m_byStep;
    Delay m_pace{this, &RunLog::changed, std::chrono::milliseconds(40)};
};

} // namespace es
