#pragma once

#include <QObject>
#include <QTimer>

namespace es {

/// Turns what a program prints into lines. Of a flood it keeps the start and the end, at a cost that does not
/// grow with it.
class OutputFeed : public QObject
{
    Q_OBJECT

public:
    static constexpr qsizetype mostLinesAtOnce = 1000;

    /// With `keepsAll`, each line is passed on at once, and a slow reader slows the program.
    OutputFeed(bool keepsAll, QObject *parent);

    void add(const QByteArray &bytes);
    /// Passes on all that has come, even half a line.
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
    QTimer m_pace{this};
};

} // namespace es
