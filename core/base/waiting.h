#pragma once

#include "background.h"
#include "task.h"

#include <chrono>

/// The things that a Task waits for: a callback, time, a worker thread, and other tasks.

namespace es {

/// Calls `begin` with a callback, and waits for that to be called.
template<typename T = void>
Task<T> awaitCallback(std::function<void(Callback<T>)> begin)
{
    Pending<T> pending;
    begin(pending.callback());
    co_return co_await pending;
}

/// A stop ends the wait early, with ErrorCode::Cancelled.
Task<> sleepFor(std::chrono::milliseconds time, std::stop_token stop = {});

/// Runs `work`, which returns a Result, on a worker thread. `work` must touch only the data that it owns.
template<typename Work, typename T = typename std::invoke_result_t<Work &>::value_type>
Task<T> inBackground(Work work, bool heavy = true)
{
    Pending<T> pending;
    compute(&pending, heavy, std::move(work), pending.callback());
    co_return co_await pending;
}

/// Gives the result of whichever task ends first, and drops the other.
template<typename T>
Task<T> firstOf(Task<T> one, Task<T> other)
{
    Pending<T> pending;
    std::array<TaskSlot, 2> running;
    running[0].start(std::move(one), pending.callback());
    if (!pending.isSet())
        running[1].start(std::move(other), pending.callback());
    co_return co_await pending;
}

/// Runs a task that needs no cleanup. A stop request drops it and returns ErrorCode::Cancelled.
template<typename T>
Task<T> untilStopped(std::stop_token stop, Task<T> task)
{
    Pending<T> pending(stop);
    TaskSlot running;
    const OnStop dropping(stop, [&running] { running.drop(); });
    if (!pending.isSet())
        running.start(std::move(task), pending.callback());
    co_return co_await pending;
}

/// Runs the task that `begin` makes for each index below `count`, `concurrency` at a time. After a failure no
/// more tasks start, and the failure is returned once the running ones have ended.
Task<> forEachConcurrently(std::size_t count, std::size_t concurrency,
                           std::function<Task<>(std::size_t)> begin);

} // namespace es
