#include "task.h"

#include "owned.h"

#include <QAbstractEventDispatcher>

namespace es {
namespace {

thread_local detail::TaskRoot *runningRoot = nullptr;

} // namespace

bool detail::TaskRoot::isWanted() const
{
    return !isOver && !ownerLifetime.stop_requested() && (!parent || parent->isWanted());
}

void detail::TaskRoot::resume(std::coroutine_handle<> coroutine)
{
    if (!isWanted())
        return;
    // A nested task uses the local variables of those around it, so they must stay too.
    const std::shared_ptr<TaskRoot> self = shared_from_this();
    for (TaskRoot *root = this; root; root = root->parent.get())
        ++root->resumptions;
    TaskRoot *const outer = std::exchange(runningRoot, this);
    coroutine.resume();
    runningRoot = outer;
    for (TaskRoot *root = this; root; root = root->parent.get()) {
        --root->resumptions;
        root->destroyIfOver();
    }
}

void detail::TaskRoot::destroyIfOver()
{
    if (isOver && resumptions == 0 && outermost)
        std::exchange(outermost, {}).destroy();
}

void detail::Waiter::wake(const std::weak_ptr<Waiter> &waiter)
{
    if (!waiter.lock()->coroutine)
        return;
    const auto resume = [waiter] {
        if (const std::shared_ptr<Waiter> waiting = waiter.lock())
            waiting->root->resume(waiting->coroutine);
    };
    QMetaObject::invokeMethod(QAbstractEventDispatcher::instance(), resume, Qt::QueuedConnection);
}

void TaskSlot::begin(const std::shared_ptr<detail::TaskRoot> &root, Task<> task)
{
    drop();
    m_root = root;
    task.m_coroutine.promise().root = root.get();
    root->outermost = std::exchange(task.m_coroutine, {});
    if (m_owner)
        root->ownerLifetime = lifetimeOf(m_owner);
    else if (runningRoot)
        root->parent = runningRoot->shared_from_this();
    root->resume(root->outermost);
}

void TaskSlot::drop()
{
    if (const std::shared_ptr<detail::TaskRoot> root = std::exchange(m_root, {})) {
        root->isOver = true;
        root->destroyIfOver();
    }
}

} // namespace es
