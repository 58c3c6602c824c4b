// Debian's Qt is not built for ThreadSanitizer, which therefore misses the locks inside it. The linker sends
// our calls that hand work to another thread through here, where each is declared as the one ordering that it
// is. No report is suppressed. The names are Qt 6.4's.

#include <QCoreApplication>
#include <QThread>
#include <QThreadPool>

#include <sanitizer/tsan_interface.h>

using Work = std::function<void()>;

// clang-format off
bool realInvoke(QObject *, void *, Qt::ConnectionType, void *) asm("__real__ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv");
bool wrapInvoke(QObject *, void *, Qt::ConnectionType, void *) asm("__wrap__ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv");
void realStart(QThreadPool *, Work, int) asm("__real__ZN11QThreadPool5startESt8functionIFvvEEi");
void wrapStart(QThreadPool *, Work, int) asm("__wrap__ZN11QThreadPool5startESt8functionIFvvEEi");
bool realTryStart(QThreadPool *, Work) asm("__real__ZN11QThreadPool8tryStartESt8functionIFvvEE");
bool wrapTryStart(QThreadPool *, Work) asm("__wrap__ZN11QThreadPool8tryStartESt8functionIFvvEE");
bool realWaitForDone(QThreadPool *, int) asm("__real__ZN11QThreadPool11waitForDoneEi");
bool wrapWaitForDone(QThreadPool *, int) asm("__wrap__ZN11QThreadPool11waitForDoneEi");
void realThreadStart(QThread *, QThread::Priority) asm("__real__ZN7QThread5startENS_8PriorityE");
void wrapThreadStart(QThread *, QThread::Priority) asm("__wrap__ZN7QThread5startENS_8PriorityE");
bool realThreadWait(QThread *, QDeadlineTimer) asm("__real__ZN7QThread4waitE14QDeadlineTimer");
bool wrapThreadWait(QThread *, QDeadlineTimer) asm("__wrap__ZN7QThread4waitE14QDeadlineTimer");
// clang-format on

namespace {

bool acquireQueuedCall(void **arguments)
{
    if (static_cast<QEvent *>(arguments[1])->type() == QEvent::MetaCall)
        __tsan_acquire(arguments[0]);
    return false;
}

const bool isListening = QInternal::registerCallback(QInternal::EventNotifyCallback, acquireQueuedCall);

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

} // namespace

bool wrapInvoke(QObject *receiver, void *slot, Qt::ConnectionType type, void *result)
{
    __tsan_release(receiver);
    return realInvoke(receiver, slot, type, result);
}

void wrapStart(QThreadPool *pool, Work work, int priority)
{
    realStart(pool, ordered(pool, new Work(std::move(work))), priority);
}

bool wrapTryStart(QThreadPool *pool, Work work)
{
    auto *moved = new Work(std::move(work));
    const bool hasStarted = realTryStart(pool, ordered(pool, moved));
    if (!hasStarted)
        delete moved;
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
    QObject::connect(thread, &QThread::finished, [thread] { __tsan_release(thread); });
    realThreadStart(thread, priority);
}

bool wrapThreadWait(QThread *thread, QDeadlineTimer deadline)
{
    const bool hasEnded = realThreadWait(thread, deadline);
    __tsan_acquire(thread);
    return hasEnded;
}
