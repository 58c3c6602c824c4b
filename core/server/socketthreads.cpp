#include "socketthreads.h"

#include "core/base/platform.h"

#include <QEventLoop>
#include <QTimer>

#include <latch>

namespace es {

LoopThread::LoopThread(const QString &name)
{
    const auto started = std::make_shared<std::latch>(1);
    m_thread.reset(QThread::create([this, started] {
        QObject home;
        const Mailbox mailbox(&home);
        m_home = &home;
        m_address = mailbox.address();
        started->count_down();
        QEventLoop().exec();
    }));
    m_thread->setObjectName(name);
    if (QAbstractEventDispatcher *dispatcher = platform::createSocketDispatcher())
        m_thread->setEventDispatcher(dispatcher);
    m_thread->start();
    started->wait();
}

LoopThread::~LoopThread()
{
    m_thread->quit();
    m_thread->wait();
}

void LoopThread::post(std::function<void(QObject *)> work) const
{
    m_address.post([home = m_home, work = std::move(work)] { work(home); });
}

void SocketThreads::adopt(std::function<QObject *(QObject *)> open)
{
    auto quietest =
        std::ranges::min_element(m_workers, {}, [](const auto &worker) { return worker->sockets.load(); });
    if (m_workers.empty() || ((*quietest)->sockets >= socketsBeforeAnother && std::ssize(m_workers) < m_most))
        quietest = m_workers.insert(m_workers.end(), std::make_unique<Worker>());
    std::atomic_int &sockets = (*quietest)->sockets;
    ++sockets;
    (*quietest)->thread.post([&sockets, open = std::move(open)](QObject *home) {
        // After one more look at the sockets, so that a client that has just hung up has freed its slot.
        QTimer::singleShot(0, Qt::PreciseTimer, home, [&sockets, open, home] {
            QObject::connect(open(home), &QObject::destroyed, [&sockets] { --sockets; });
        });
    });
}

} // namespace es
