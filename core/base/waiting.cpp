#include "waiting.h"

#include <QTimer>

namespace es {
namespace {

struct ConcurrentRun
{
    Task<> work()
    {
        while (outcome && next < count) {
            ES_AWAIT(const Result<> result, begin(next++));
            if (outcome)
                outcome = result;
        }
        co_return {};
    }

    std::size_t count = 0;
    std::function<Task<>(std::size_t)> begin;
    std::size_t next = 0;
    Result<> outcome = {};
};

} // namespace

Task<> sleepFor(std::chrono::milliseconds time, std::stop_token stop)
{
    Pending<> pending(stop);
    QTimer::singleShot(time, &pending, [&pending] { pending.set({}); });
    co_return co_await pending;
}

Task<> forEachConcurrently(std::size_t count, std::size_t concurrency,
                           std::function<Task<>(std::size_t)> begin)
{
    ConcurrentRun run{count, std::move(begin)};
    Pending<> pending;
    std::vector<TaskSlot> workers(std::max<std::size_t>(1, std::min(count, concurrency)));
    std::size_t busy = workers.size();
    for (TaskSlot &worker : workers) {
        worker.start(run.work(), [&](const Result<> &) {
            if (--busy == 0)
                pending.set(run.outcome);
        });
    }
    co_return co_await pending;
}

} // namespace es
