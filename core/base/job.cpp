#include "job.h"

#include "text.h"

#include <QTimer>

namespace es {

Job::~Job()
{
    m_work.drop();
    m_stop.request_stop();
}

void Job::start()
{
    if (m_state != State::Waiting)
        return;
    m_state = State::Running;
    QTimer::singleShot(0, this, [this] {
        if (m_state == State::Running)
            m_work.start(run(), std::bind_front(&Job::end, this));
    });
}

void Job::cancel()
{
    if (m_state != State::Running)
        return;
    if (isPastCancelling())
        return log("It is too late to cancel: stopping now would leave the work half done.");
    m_state = State::Cancelling;
    m_question.clear();
    emit progressed();
    if (m_work.isRunning())
        m_stop.request_stop();
    else
        end(cancelled());
}

Task<> Job::runToEnd(std::stop_token stop)
{
    Pending<> pending;
    connect(this, &Job::ended, &pending, [&] { pending.set(m_outcome); });
    start();
    const OnStop cancelling(stop, [this] { cancel(); });
    co_return co_await pending;
}

Task<bool> Job::ask(QString question)
{
    if (!m_allowsQuestions)
        co_return false;
    Pending<bool> pending(stopToken());
    m_answer = pending.callback();
    m_question = pending.isSet() ? QString() : question;
    emit progressed();
    co_return co_await pending;
}

void Job::answer(bool isYes)
{
    if (!std::exchange(m_question, {}).isEmpty())
        m_answer(isYes);
}

void Job::setActivity(const QString &activity)
{
    if (std::exchange(m_activity, activity) != activity)
        emit progressed();
}

void Job::log(const QString &line)
{
    constexpr qsizetype maxLineLength = 2000;
    if (m_log.size() == maxLogLines)
        m_log.removeFirst();
    const QString shown = shortened(withoutSecrets(line), maxLineLength);
    m_log.append(shown);
    emit logged(shown);
}

void Job::conceal(const QString &secret)
{
    if (!secret.isEmpty())
        m_secrets.append(secret);
    // Longest first, since one secret may contain another.
    std::ranges::sort(m_secrets, std::greater(), &QString::size);
}

void Job::end(Result<> outcome)
{
    if (!outcome) {
        Error &error = outcome.error();
        for (QString *text : {&error.message, &error.hint, &error.place})
            *text = withoutSecrets(*text);
    }
    if (!outcome && m_state == State::Cancelling && outcome.error().code != ErrorCode::Cancelled)
        outcome = cancelled();
    m_outcome = std::move(outcome);
    m_state = State::Ended;
    emit ended();
}

QString Job::withoutSecrets(QString text) const
{
    for (const QString &secret : m_secrets)
        text.replace(secret, "••••");
    return text;
}

} // namespace es
