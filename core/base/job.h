#pragma once

#include "result.h"

#include <QObject>
#include <QStringList>

namespace es {

/// Long work that has a log, can be cancelled, and ends exactly once.
class Job : public QObject
{
    Q_OBJECT

public:
    enum class State { Waiting, Running, Cancelling, Ended };
    static constexpr qsizetype maxLogLines = 5000;

    using QObject::QObject;

    /// The work begins from the event loop, so no signal is emitted before this returns.
    void start();
    /// Asks the work to stop. ended() follows once it has cleaned up.
    void cancel();

    State state() const { return m_state; }
    bool isActive() const { return m_state == State::Running || m_state == State::Cancelling; }
    /// Meaningful once the job has ended.
    const Result<> &outcome() const { return m_outcome; }
    /// The last maxLogLines lines.
    const QStringList &logLines() const { return m_log; }

signals:
    void logged(const QString &line);
    /// Whatever progress the subclass offers has changed.
    void progressed();
    void ended();

protected:
    virtual void run() = 0;
    /// Stops what run() began. Must lead to end().
    virtual void interrupt() = 0;

    void log(const QString &line);
    /// Keeps `secret` out of the log and the error.
    void conceal(const QString &secret);
    /// Later calls are ignored. After cancel(), any error becomes ErrorCode::Cancelled; only such a one keeps
    /// its hint.
    void end(Result<> outcome);

private:
    QString withoutSecrets(QString text) const;

    State m_state = State::Waiting;
    bool m_hasBegun = false;
    Result<> m_outcome;
    QStringList m_log;
    QStringList m_secrets;
};

} // namespace es
