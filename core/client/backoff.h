#pragma once

#include <QtGlobal>

#include <algorithm>
#include <chrono>
#include <limits>
#include <optional>

namespace es {

/// The retry policy for all requests: each delay doubles, unless the server asks for a specific delay.
class Backoff
{
public:
    using Time = std::chrono::milliseconds;

    explicit Backoff(qint64 maxRetries, Time first = std::chrono::milliseconds(500),
                     Time longest = std::chrono::minutes(1))
        : m_maxRetries(maxRetries), m_first(first), m_longest(longest)
    {
    }

    /// Retries a full environment server for ever, with short delays so that a free slot is noticed soon.
    static Backoff forFullServer()
    {
        return Backoff(std::numeric_limits<qint64>::max(), Time(8), Time(1024));
    }

    /// The wait before the next attempt, or nothing once the retries are spent.
    std::optional<Time> next(std::optional<Time> requested = {})
    {
        constexpr qint64 maxDoublings = 20;
        if (m_retries == m_maxRetries)
            return std::nullopt;
        const Time doubled = m_first * (1 << std::min(m_retries++, maxDoublings));
        return requested.value_or(std::min(doubled, m_longest));
    }

    qint64 retries() const { return m_retries; }
    void reset() { m_retries = 0; }

private:
    qint64 m_maxRetries;
    Time m_first;
    Time m_longest;
    qint64 m_retries = 0;
};

} // namespace es
