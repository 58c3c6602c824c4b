#include "core/base/platform.h"

#include <QDir>
#include <QDirIterator>
#include <QFile>
#include <QThread>

#include <cmath>
#include <ctime>
#include <filesystem>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace es::platform {
namespace {

QByteArray kernelFile(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll().trimmed() : QByteArray();
}

/// The fields of a `stat` file from the state on. The name before that may hold anything.
QByteArrayList statusFields(const QString &folder)
{
    const QByteArray status = kernelFile(folder + "/stat");
    return status.mid(status.lastIndexOf(')') + 2).split(' ');
}

/// A cgroup's CPU quota in cores, or at most 0 if it has none. Cgroups v2 keeps both numbers in one file.
double quotaOfGroup(const QString &folder)
{
    QByteArrayList numbers = kernelFile(folder + "/cpu.max").split(' ');
    if (numbers.size() != 2)
        numbers = {kernelFile(folder + "/cpu.cfs_quota_us"), kernelFile(folder + "/cpu.cfs_period_us")};
    return numbers[0].toDouble() / std::max(1.0, numbers[1].toDouble());
}

/// QDir would follow each of thousands of links.
qint64 countEntries(const char *folder)
{
    std::error_code ignored;
    return std::distance(std::filesystem::directory_iterator(folder, ignored), {});
}

QStringList processTree(qint64 processId)
{
    if (processId <= 0)
        return {};
    QMultiHash<QString, QString> children;
    for (const QString &id : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs, QDir::Unsorted))
        children.insert(statusFields("/proc/" + id).value(1), id);
    QStringList tree{QString::number(processId)};
    for (qsizetype followed = 0; followed < tree.size();)
        tree += children.values(tree[followed++]);
    return tree;
}

} // namespace

int coresByQuota(const QString &root)
{
    double least = 0.0;
    for (const QString &line : QString::fromUtf8(kernelFile(root + "/proc/self/cgroup")).split('\n')) {
        const QString controllers = line.section(':', 1, 1);
        if (!controllers.isEmpty() && !controllers.split(',').contains("cpu"))
            continue;
        // Any group above ours may set the limit, and a container sees its own as the topmost.
        QString folder = root + (controllers.isEmpty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
        for (const QString &name : line.section(':', 2).split('/')) {
            folder += '/' + name;
            if (const double quota = quotaOfGroup(folder); quota > 0.0 && (least == 0.0 || quota < least))
                least = quota;
        }
    }
    return static_cast<int>(std::ceil(least));
}

int usableCores()
{
    static const int cores = [] {
        const int quota = coresByQuota({});
        return quota > 0 ? std::min(quota, QThread::idealThreadCount()) : QThread::idealThreadCount();
    }();
    return cores;
}

int runnableThreads(int most)
{
    int others = -1;
    QDirIterator threads("/proc/self/task", QDir::Dirs | QDir::NoDotAndDotDot);
    while (others < most && threads.hasNext())
        others += statusFields(threads.next()).first() == "R" ? 1 : 0;
    return std::max(others, 0);
}

std::chrono::nanoseconds threadTime()
{
    timespec time = {};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void nameThisThread(const char *name)
{
    pthread_setname_np(pthread_self(), name);
}

ProcessUsage ownUsage()
{
    rlimit files = {};
    getrlimit(RLIMIT_NOFILE, &files);
    return {kernelFile("/proc/self/statm").split(' ').value(1).toLongLong() * sysconf(_SC_PAGESIZE),
            countEntries("/proc/self/fd"), static_cast<qint64>(files.rlim_cur),
            countEntries("/proc/self/task")};
}

qint64 memoryOfProcessTree(qint64 processId)
{
    qint64 pages = 0;
    for (const QString &id : processTree(processId)) {
        const QByteArrayList sizes = kernelFile("/proc/" + id + "/statm").split(' ');
        pages += sizes.value(1).toLongLong() - sizes.value(2).toLongLong();
    }
    return pages * sysconf(_SC_PAGESIZE);
}

qint64 descriptorsOfProcessTree(qint64 processId)
{
    qint64 count = 0;
    for (const QString &id : processTree(processId))
        count += countEntries(qPrintable("/proc/" + id + "/fd"));
    return count;
}

} // namespace es::platform
