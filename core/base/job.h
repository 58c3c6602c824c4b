#pragma once

#include "task.h"

#include <QStringList>

namespace es {

/// Long work that has a log, can be cancelled, may ask a question, and ends exactly once.
class Job : public QObject
{
    Q_OBJECT

public:
    enum class State { Waiting, Running, Cancelling, Ended };
    static constexpr qsizetype maxLogLines = 5000;

    using QObject::QObject;
    ~Job() override;

    /// The work begins from the event loop, so no signal is emitted before this returns.
    void start();
    /// Asks the work to stop. ended() follows once it has cleaned up.
    void cancel();
    /// Runs this job as part of another task and returns its outcome. A stop request cancels the job.
    Task<> runToEnd(std::stop_token stop);

    State state() const { return m_state; }
    bool isActive() const { return m_state == State::Running || m_state == State::Cancelling; }
    /// What the job is doing or waiting for, such as "Installing packages".
    const QString &activity() const { return m_activity; }
    /// Meaningful once the job has ended.
    const Result<> &outcome() const { return m_outcome; }
    /// The last maxLogLines lines.
    const QStringList &logLines() const { return m_log; }

    /// Call this before start() if a user can answer questions. Otherwise every answer is no.
    void allowQuestions() { m_allowsQuestions = true; }
    /// Empty unless the job is waiting for answer().
    const QString &question() const { return m_question; }
    void answer(bool isYes);

signals:
    void logged(const QString &line);
    /// The activity, the question, or some progress that the subclass offers has changed.
    void progressed();
    void ended();

protected:
    /// Does the work. After cancel(), any error that it returns becomes ErrorCode::Cancelled.
    virtual Task<> run() = 0;
    /// While this is true, cancel() is refused, so that the job reports how its work really ends.
    virtual bool isPastCancelling() const { return false; }
    /// The token is stopped by cancel(), and when the job is destroyed.
    std::stop_token stopToken() const { return m_stop.get_token(); }

    void log(const QString &line);
    void setActivity(const QString &activity);
    bool allowsQuestions() const { return m_allowsQuestions; }
    Task<bool> ask(QString question);
    /// Keeps `secret` out of the log and the error.
    void conceal(const QString &secret);

private:
    void end(Result<> outcome);
    QString withoutSecrets(QString text) const;

    State m_state = State::Waiting;
    QString m_activity;
    Result<> m_outcome;
    QStringList m_log;
    QStringList m_secrets;
    bool m_allowsQuestions = false;
    QString m_question;
    Callback<bool> m_answer;
    std::stop_source m_stop;
    TaskSlot m_work{this};
};

} // namespace es
