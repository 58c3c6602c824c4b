#include "disksync.h"

#include "platform.h"
#include "text.h"

#include <QFileInfo>
#include <QMap>
#include <QSet>
#include <QThreadPool>

#include <mutex>

namespace es {
namespace {

class SyncQueue
{
public:
    static SyncQueue &instance()
    {
        static SyncQueue queue;
        return queue;
    }

    void add(const QString &path)
    {
        const std::scoped_lock lock(m_mutex);
        if (m_waiting.isEmpty())
            m_thread.start([this] { syncWaiting(); });
        m_waiting << path << QFileInfo(path).path();
    }

    Result<> await(const QString &path)
    {
        // On this thread, since waiting for an empty queue would never end while another run fills it.
        syncWaiting();
        const std::scoped_lock lock(m_mutex);
        for (const QString &file : m_failures.keys()) {
            if (file == path || file.startsWith(path + '/'))
                return fail(ErrorCode::Io,
                            compose("The file did not reach the disk: %1.", m_failures.take(file)),
                            "Check that the disk has room.", file);
        }
        return {};
    }

private:
    SyncQueue()
    {
        m_thread.moveToThread(nullptr);
        m_thread.setMaxThreadCount(1);
    }

    void syncWaiting()
    {
        const std::scoped_lock turn(m_syncing);
        std::unique_lock lock(m_mutex);
        const QSet<QString> paths = std::exchange(m_waiting, {});
        lock.unlock();
        for (const QString &path : paths) {
            if (const std::error_code error = platform::syncPath(path)) {
                const std::scoped_lock noting(m_mutex);
                m_failures.insert(path, toQString(error.message()));
            }
        }
    }

    std::mutex m_syncing;
    std::mutex m_mutex;
    QSet<QString> m_waiting;
    QMap<QString, QString> m_failures;
    /// Last, so that its work ends before the rest goes.
    QThreadPool m_thread;
};

} // namespace

void syncSoon(const QString &path)
{
    SyncQueue::instance().add(QFileInfo(path).absoluteFilePath());
}

Result<> awaitSync(const QString &path)
{
    return SyncQueue::instance().await(QFileInfo(path).absoluteFilePath());
}

} // namespace es
