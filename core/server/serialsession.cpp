#include "serialsession.h"

#include "core/base/platform.h"

#include <QThreadPool>

#include <limits>

namespace es {
namespace {

QThreadPool &sessionWorkers()
{
    // Never destroyed, because that would wait for a hung environment. The limit is on sessions, not
    // threads: with a pool of fixed size, a few slow sessions would starve the rest.
    static QThreadPool *const pool = [] {
        auto *created = new QThreadPool;
        created->moveToThread(nullptr);
        created->setMaxThreadCount(std::numeric_limits<short>::max());
        return created;
    }();
    return *pool;
}

} // namespace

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
        sessionWorkers().start([session = std::move(m_session)]() mutable { session.reset(); });
}

void SerialSession::post(Task task)
{
    {
        const std::scoped_lock lock(m_mutex);
        m_tasks.push_back(std::move(task));
        if (std::exchange(m_draining, true))
            return;
    }
    if (m_runsInline)
        shared_from_this()->drain();
    else
        sessionWorkers().start([self = shared_from_this()] { self->drain(); });
}

SerialSession::Clock::time_point SerialSession::lastActive() const
{
    const std::scoped_lock lock(m_mutex);
    return m_draining ? Clock::now() : m_lastActive;
}

bool SerialSession::waitForWorkers(std::chrono::milliseconds limit)
{
    return sessionWorkers().waitForDone(static_cast<int>(limit.count()));
}

void SerialSession::drain()
{
    platform::prepareThreadForCrashes();
    std::unique_lock lock(m_mutex);
    while (!m_tasks.empty()) {
        Task task = std::move(m_tasks.front());
        m_tasks.pop_front();
        lock.unlock();
        std::exchange(task, nullptr)(*m_session);
        lock.lock();
    }
    m_draining = false;
    m_lastActive = Clock::now();
}

} // namespace es
