#pragma once

#include <QObject>

#include <functional>
#include <memory>
#include <mutex>
#include <utility>

namespace es {

/// Lets any thread queue work for an object that may be destroyed at any moment. A QPointer cannot do
/// that: the object can go between the check and the call.
class Mailbox
{
    struct Shared
    {
        std::mutex mutex;
        QObject *owner = nullptr;
    };

public:
    class Address
    {
    public:
        /// Queues `work` on the owner's thread, unless the owner has gone.
        void post(std::function<void()> work) const
        {
            // Qt may destroy the call on this thread, under the lock. The captures must not be freed then.
            auto once = [work = std::move(work)]() mutable { std::exchange(work, nullptr)(); };
            const std::scoped_lock lock(m_shared->mutex);
            if (m_shared->owner)
                QMetaObject::invokeMethod(m_shared->owner, std::move(once), Qt::QueuedConnection);
        }

    private:
        friend class Mailbox;
        std::shared_ptr<Shared> m_shared = std::make_shared<Shared>();
    };

    /// The mailbox must be a member of `owner`.
    explicit Mailbox(QObject *owner) { m_address.m_shared->owner = owner; }

    ~Mailbox()
    {
        const std::scoped_lock lock(m_address.m_shared->mutex);
        m_address.m_shared->owner = nullptr;
    }

    Q_DISABLE_COPY_MOVE(Mailbox)

    const Address &address() const { return m_address; }

private:
    Address m_address;
};

} // namespace es
