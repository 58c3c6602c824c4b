#include "background.h"

#include "mailbox.h"
#include "owned.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace es {
namespace {

QThreadPool &backgroundWorkers()
{
    // More threads than cores, so that a long scan does not hold up the next frame.
    static QThreadPool *const pool = [] {
        auto *created = new QThreadPool;
        created->moveToThread(nullptr);
        created->setMaxThreadCount(std::max(8, QThread::idealThreadCount()));
        // Work that still runs may be saving a step, and needs what the program's end destroys.
        qAddPostRoutine([] { backgroundWorkers().waitForDone(10'000); });
        return created;
    }();
    return *pool;
}

bool exhausts(const Json &value, qint64 &budget)
{
    constexpr qint64 bytesOfAValue = 8;
    const auto *text = value.get_ptr<const std::string *>();
    budget -= bytesOfAValue + (text ? std::ssize(*text) : 0);
    return budget < 0
           || (value.is_structured()
               && std::ranges::any_of(value, [&](const Json &item) { return exhausts(item, budget); }));
}

class PendingWork : public QObject
{
public:
    using QObject::QObject;
    std::function<void()> done;
    Mailbox mailbox{this};
};

} // namespace

bool isHeavy(const Json &value)
{
    qint64 budget = heavyBytes;
    return exhausts(value, budget);
}

SharedJson share(Json value)
{
    if (!isHeavy(value))
        return std::make_shared<const Json>(std::move(value));
    return {new Json(std::move(value)),
            [](const Json *heavy) { backgroundWorkers().start([heavy] { delete heavy; }); }};
}

void runInBackground(QObject *context, std::function<void()> work, std::function<void()> done)
{
    // The worker never holds `done`, so that what it captured is also destroyed on the context's thread.
    auto *pending = new PendingWork(context);
    pending->done = std::move(done);
    backgroundWorkers().start(
        [work = std::move(work), pending, address = pending->mailbox.address()]() mutable {
            std::exchange(work, nullptr)();
            address.post([pending] {
                pending->deleteLater();
                if (!lifetimeOf(pending->parent()).stop_requested())
                    std::exchange(pending->done, nullptr)();
            });
        });
}

void LatestOnly::cancel()
{
    std::exchange(m_stop, std::stop_source()).request_stop();
    m_next = nullptr;
}

void LatestOnly::startNext()
{
    if (m_isRunning || !m_next)
        return;
    m_isRunning = true;
    std::exchange(m_next, nullptr)();
}

} // namespace es
