#pragma once

#include "core/base/mailbox.h"

#include <QThread>

#include <atomic>
#include <vector>

namespace es {

/// A thread with an event loop whose cost does not grow with its idle sockets.
class LoopThread
{
public:
    /// Returns once the loop can be posted to.
    explicit LoopThread(const QString &name);
    ~LoopThread();
    Q_DISABLE_COPY_MOVE(LoopThread)

    /// Runs `work` on the thread. The children of `home` are destroyed there when it ends.
    void post(std::function<void(QObject *home)> work) const;
    const Mailbox::Address &address() const { return m_address; }
    QObject *home() const { return m_home; }

private:
    std::unique_ptr<QThread> m_thread;
    Mailbox::Address m_address;
    QObject *m_home = nullptr;
};

/// Spreads WebSockets over threads, which it starts as they are needed.
class SocketThreads
{
public:
    /// One thread answers more steps than this many trainers can ask for.
    static constexpr int socketsBeforeAnother = 16;

    explicit SocketThreads(int most) : m_most(most) {}

    /// Calls `open` on the thread with the fewest sockets. Its result counts as a socket until destroyed.
    void adopt(std::function<QObject *(QObject *home)> open);

private:
    struct Worker
    {
        std::atomic_int sockets = 0;
        LoopThread thread{"sockets"};
    };

    const int m_most;
    std::vector<std::unique_ptr<Worker>> m_workers;
};

} // namespace es
