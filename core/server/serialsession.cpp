#include "serialsession.h"

#include "sessionworkers.h"

#include "core/base/platform.h"

namespace es {

SerialSession::SerialSession(const EnvironmentSource &source, std::string id)
    : m_id(std::move(id)),
      m_runsInline(source.current()->shortSteps),
      m_session(std::make_shared<Session>(source))
{
}

SerialSession::~SerialSession()
{
    // An environment's destructor can be as slow as its steps.
    if (!m_runsInline)
        SessionWorkers::instance().start([session = std::move(m_session)]() mutable { session.reset(); });
}

void SerialSession::post(Task task, qint64 inputBytes)
{
    {
        const std::scoped_lock lock(m_mutex);
        m_tasks.push_back({std::move(task), m_runsInline && inputBytes <= longestShortInput});
        if (std::exchange(m_draining, true))
            return;
    }
    shared_from_this()->drain(Place::Caller);
}

bool SerialSession::claim()
{
    platform::prepareThreadForCrashes();
    const std::scoped_lock lock(m_mutex);
    return !std::exchange(m_draining, true);
}

SerialSession::Clock::time_point SerialSession::lastActive() const
{
    const std::scoped_lock lock(m_mutex);
    return m_draining ? Clock::now() : m_lastActive;
}

bool SerialSession::waitForWorkers(std::chrono::milliseconds limit)
{
    return SessionWorkers::instance().waitForDone(limit);
}

void SerialSession::drain(Place place)
{
    platform::prepareThreadForCrashes();
    std::unique_lock lock(m_mutex);
    while (!m_tasks.empty()) {
        if (place == Place::Caller && !m_tasks.front().isShort) {
            lock.unlock();
            return SessionWorkers::instance().start(
                [self = shared_from_this()] { self->drain(Place::Worker); });
        }
        Task task = std::move(m_tasks.front().task);
        m_tasks.pop_front();
        lock.unlock();
        std::exchange(task, nullptr)(*m_session);
        lock.lock();
    }
    m_draining = false;
    m_lastActive = Clock::now();
}

} // namespace es
