#pragma once

#include "settings.h"

#include "core/episode/secrets.h"

#include <map>

namespace es {

/// How each target is reached. Timeouts are in the settings; headers and secrets last until the program ends.
class Connections
{
public:
    explicit Connections(Settings &settings) : m_settings(settings) {}

    Connection to(const QString &target) const;
    const std::shared_ptr<Secrets> &secretsOf(const QString &target);

    void setHeaders(const QString &target, const Headers &headers);
    void setTimeLimits(double replySeconds, double startSeconds);

private:
    Settings &m_settings;
    std::map<QString, Headers> m_headers;
    std::map<QString, std::shared_ptr<Secrets>> m_secrets;
};

} // namespace es
