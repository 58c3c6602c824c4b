#include "connections.h"

#include "core/base/durations.h"

namespace es {

const std::shared_ptr<Secrets> &Connections::secretsOf(const QString &target)
{
    std::shared_ptr<Secrets> &secrets = m_secrets[target];
    if (!secrets) {
        secrets = std::make_shared<Secrets>();
        secrets->mask(ownCredentials());
    }
    return secrets;
}

Connection Connections::to(const QString &target) const
{
    const auto limit = [this](const char *key, std::chrono::milliseconds usual) {
        bool isNumber = false;
        const double seconds = m_settings.value(key).toDouble(&isNumber);
        return isNumber && seconds >= 0 && seconds <= limits::longestSeconds ? fromSeconds(seconds) : usual;
    };
    return {m_headers.contains(target) ? m_headers.at(target) : Headers(),
            limit("replySeconds", limits::replyTime), limit("startSeconds", limits::startTime)};
}

void Connections::setHeaders(const QString &target, const Headers &headers)
{
    m_headers[target] = headers;
    secretsOf(target)->learnHeaders(headers);
}

void Connections::setTimeLimits(double replySeconds, double startSeconds)
{
    m_settings.setValue("replySeconds", replySeconds);
    m_settings.setValue("startSeconds", startSeconds);
}

} // namespace es
