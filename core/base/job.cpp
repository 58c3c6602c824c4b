#include "job.h"

#include "text.h"

#include <QTimer>

namespace es {

void Job::start()
{
    if (m_state != State::Waiting)
        return;
    m_state = State::Running;
    QTimer::singleShot(0, this, [this] {
        m_hasBegun = m_state == State::Running;
        if (m_hasBegun)
            run();
    });
}

void Job::cancel()
{
    if (m_state != State::Running)
        return;
    m_state = State::Cancelling;
    emit progressed();
    if (m_hasBegun)
        interrupt();
    else
        end(fail(ErrorCode::Cancelled, {}));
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
}

void Job::end(Result<> outcome)
{
    if (m_state == State::Ended)
        return;
    if (!outcome) {
        Error &error = outcome.error();
        for (QString *text : {&error.message, &error.hint, &error.place})
            *text = withoutSecrets(*text);
    }
    if (!outcome && m_state == State::Cancelling)
        outcome = fail(ErrorCode::Cancelled, "Cancelled.",
                       outcome.error().code == ErrorCode::Cancelled ? outcome.error().hint : QString());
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
