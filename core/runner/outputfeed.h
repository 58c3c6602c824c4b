#pragma once

#include "core/base/delay.h"

#include <QObject>

namespace es {

/// Splits a program's output into lines. If the output floods, only its start and end are kept, at a cost
/// that does not grow with the amount.
class OutputFeed : public QObject
{
    Q_OBJECT

public:
    static constexpr qsizetype mostLinesAtOnce = 1000;

    /// With `keepsAll`, each line is passed on at once, and a slow reader slows the program.
    OutputFeed(bool keepsAll, QObject *parent);

    void add(const QByteArray &bytes);
    /// Emits everything received so far, including an unfinished line.
    void flush() { release(true); }

signals:
    void lineRead(const QString &line);

private:
    void release(bool withUnfinished);
    void leaveOut(qsizetype from, qsizetype to);

    const bool m_keepsAll;
    QByteArray m_bytes;
    /// Where in m_bytes something was left out, or -1.
    qsizetype m_gap = -1;
    qint64 m_linesLeftOut = 0;
    bool m_hasGrown = false;
    Delay m_pace{this, [this] { release(!std::exchange(m_hasGrown, false)); },
                 std::chrono::milliseconds(100)};
};

} // namespace es
