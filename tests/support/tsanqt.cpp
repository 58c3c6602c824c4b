// Debian's Qt is not built for ThreadSanitizer, which therefore misses the locks inside it. The linker sends
// our calls that hand work to another thread through here, where each is declared as the one ordering that it
// is. The names are Qt 6.4's.

#include "core/server/socketthreads.h"

#include <QCoreApplication>
#include <QProcess>
#include <QThread>
#include <QThreadPool>

#include <sanitizer/tsan_interface.h>
#include <thread>

using Slot = QtPrivate::QSlotObjectBase;
using Work = std::function<void()>;

// clang-format off
bool realInvoke(QObject *, Slot *, Qt::ConnectionType, void *) asm("__real__ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv");
bool wrapInvoke(QObject *, Slot *, Qt::ConnectionType, void *) asm("__wrap__ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv");
void realStart(QThreadPool *, Work, int) asm("__real__ZN11QThreadPool5startESt8functionIFvvEEi");
void wrapStart(QThreadPool *, Work, int) asm("__wrap__ZN11QThreadPool5startESt8functionIFvvEEi");
void realStartTask(QThreadPool *, QRunnable *, int) asm("__real__ZN11QThreadPool5startEP9QRunnablei");
void wrapStartTask(QThreadPool *, QRunnable *, int) asm("__wrap__ZN11QThreadPool5startEP9QRunnablei");
bool realTryStart(QThreadPool *, QRunnable *) asm("__real__ZN11QThreadPool8tryStartEP9QRunnable");
bool wrapTryStart(QThreadPool *, QRunnable *) asm("__wrap__ZN11QThreadPool8tryStartEP9QRunnable");
bool realWaitForDone(QThreadPool *, int) asm("__real__ZN11QThreadPool11waitForDoneEi");
bool wrapWaitForDone(QThreadPool *, int) asm("__wrap__ZN11QThreadPool11waitForDoneEi");
void realQuit(QThread *) asm("__real__ZN7QThread4quitEv");
void wrapQuit(QThread *) asm("__wrap__ZN7QThread4quitEv");
void realThreadStart(QThread *, QThread::Priority) asm("__real__ZN7QThread5startENS_8PriorityE");
void wrapThreadStart(QThread *, QThread::Priority) asm("__wrap__ZN7QThread5startENS_8PriorityE");
bool realThreadWait(QThread *, QDeadlineTimer) asm("__real__ZN7QThread4waitE14QDeadlineTimer");
bool wrapThreadWait(QThread *, QDeadlineTimer) asm("__wrap__ZN7QThread4waitE14QDeadlineTimer");
int realClone(int (*)(void *), void *, int, void *, void *, void *, void *) asm("__clone");
int plainClone(int (*)(void *), void *, int, void *, void *, void *, void *) asm("clone");
// clang-format on

namespace {

/// Stands for the lock that keeps a thread from ending while it is being told to.
std::mutex quitting;

/// A queued call is made, run and destroyed in that order, on whichever threads.
class OrderedSlot : public Slot
{
public:
    explicit OrderedSlot(Slot *slot) : Slot(perform), m_slot(slot) { __tsan_release(this); }

private:
    static void perform(int operation, Slot *base, QObject *receiver, void **arguments, bool * /*result*/)
    {
        auto *self = static_cast<OrderedSlot *>(base);
        __tsan_acquire(self);
        if (operation == Call) {
            self->m_slot->call(receiver, arguments);
            __tsan_release(self);
        } else if (operation == Destroy) {
            self->m_slot->destroyIfLastRef();
            delete self;
        }
    }

    Slot *m_slot;
};

/// Only pointers are captured, so that nothing is read from the heap before the ordering is declared.
Work ordered(QThreadPool *pool, Work *work)
{
    __tsan_release(work);
    return [pool, work] {
        __tsan_acquire(work);
        (*work)();
        delete work;
        __tsan_release(pool);
    };
}

/// Runs a task that deletes itself.
Work *workOf(QRunnable *task)
{
    return new Work([task] { std::unique_ptr<QRunnable>(task)->run(); });
}

/// Shows that a race is still seen with all this, and after a program has been started.
void plantRaceIfAsked()
{
    if (!qEnvironmentVariableIsSet("PLANT_A_RACE"))
        return;
    static int unguarded = 0;
    // Relaxed, so that taking turns declares no ordering.
    std::atomic_int turn = 0;
    const auto awaitTurn = [&](int wanted) {
        while (turn.load(std::memory_order_relaxed) != wanted)
            std::this_thread::yield();
    };
    const es::LoopThread thread("other");
    QProcess::execute("true", {});
    thread.post([&](QObject *) {
        awaitTurn(1);
        ++unguarded;
        turn.store(2, std::memory_order_relaxed);
    });
    ++unguarded;
    turn.store(1, std::memory_order_relaxed);
    awaitTurn(2);
    std::_Exit(unguarded);
}

} // namespace

Q_COREAPP_STARTUP_FUNCTION(plantRaceIfAsked)

// QProcess's child shares our memory until its exec. ThreadSanitizer's own clone() would take this process
// for that child, and stop watching the thread.
int plainClone(int (*run)(void *), void *stack, int flags, void *argument, void *parentId, void *threadData,
               void *childId)
{
    return realClone(run, stack, flags, argument, parentId, threadData, childId);
}

bool wrapInvoke(QObject *receiver, Slot *slot, Qt::ConnectionType type, void *result)
{
    return realInvoke(receiver, new OrderedSlot(slot), type, result);
}

void wrapStart(QThreadPool *pool, Work work, int priority)
{
    realStart(pool, ordered(pool, new Work(std::move(work))), priority);
}

void wrapStartTask(QThreadPool *pool, QRunnable *task, int priority)
{
    realStartTask(pool, QRunnable::create(ordered(pool, workOf(task))), priority);
}

bool wrapTryStart(QThreadPool *pool, QRunnable *task)
{
    Work *work = workOf(task);
    QRunnable *wrapped = QRunnable::create(ordered(pool, work));
    const bool hasStarted = realTryStart(pool, wrapped);
    if (!hasStarted) {
        delete wrapped;
        delete work;
    }
    return hasStarted;
}

bool wrapWaitForDone(QThreadPool *pool, int milliseconds)
{
    const bool isDone = realWaitForDone(pool, milliseconds);
    __tsan_acquire(pool);
    return isDone;
}

void wrapThreadStart(QThread *thread, QThread::Priority priority)
{
    QObject::connect(thread, &QThread::finished, [thread] {
        const std::scoped_lock lock(quitting);
        __tsan_release(thread);
    });
    realThreadStart(thread, priority);
}

void wrapQuit(QThread *thread)
{
    const std::scoped_lock lock(quitting);
    realQuit(thread);
}

bool wrapThreadWait(QThread *thread, QDeadlineTimer deadline)
{
    const bool hasEnded = realThreadWait(thread, deadline);
    __tsan_acquire(thread);
    return hasEnded;
}
