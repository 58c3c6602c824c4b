#pragma once

#include <QtGlobal>

#include <chrono>
#include <filesystem>
#include <functional>
#include <span>
#include <stop_token>
#include <string_view>

QT_BEGIN_NAMESPACE
class QAbstractEventDispatcher;
class QObject;
class QProcess;
class QString;
QT_END_NAMESPACE

/// Everything that depends on the operating system. `linux/` holds the only implementation.
namespace es::platform {

bool isRoot();
/// Whether this process runs in Docker, Podman, Kubernetes or the like.
bool isInContainer();

/// The POSIX shell that runs our scripts, and a user's command line.
const char *shell();
/// The file extension of a plugin, in lower case and without the dot.
const char *pluginSuffix();
/// A folder for temporary files that is on a disk and not in memory.
const char *temporaryFolderOnDisk();

/// A dispatcher whose cost does not grow with the number of idle sockets. Null selects Qt's own.
QAbstractEventDispatcher *createSocketDispatcher();

/// Makes a process that is about to start lead a group of its own, out of the terminal's reach.
void isolate(QProcess &process, bool diesWithUs);
void terminateProcess(qint64 processId);
void terminateGroup(const QProcess &process);
void killGroup(const QProcess &process);

/// The private memory of a process and its descendants, in bytes. Returns 0 if it is unknown.
qint64 memoryOfProcessTree(qint64 processId);
/// The number of files and sockets that a process and its descendants have open. Returns 0 if unknown.
qint64 descriptorsOfProcessTree(qint64 processId);

enum class StopSignal { Interrupt, Terminate };

/// From now on, a stop signal is held for onStopSignal() instead of ending the program.
void holdStopSignals();
/// Calls `handler` from the event loop on Ctrl+C, SIGTERM or SIGHUP, for as long as `context` lives. A
/// program can have only one handler at a time.
void onStopSignal(QObject *context, std::function<void(StopSignal)> handler);

/// Sends standard output to standard error, unbuffered, and returns a descriptor for where it went before.
int takeStandardOutput();

/// From now on a crash writes "signal NAME" to `descriptor`, and then "frame OFFSET FILE" for each call.
void reportCrashes(int descriptor);
/// Lets the calling thread report a stack overflow too. Costs nothing without reportCrashes().
void prepareThreadForCrashes();

/// Whether replacing the file with a new one would break a hard link or change its owner.
bool mustBeWrittenInPlace(const QString &path);
/// Waits until what was written has reached the disk.
bool syncToDisk(int descriptor);
/// Like syncToDisk(), for a file or folder. A path that is gone or does not support syncing is no error.
std::error_code syncPath(const QString &path);

/// Differs after any change to a file, even one that keeps its size and modification time.
struct FileStamp
{
    bool operator==(const FileStamp &) const = default;

    qint64 size = 0;
    quint64 number = 0;
    /// The time of the file's last change of any kind, in nanoseconds since 1970.
    qint64 changed = 0;
};
/// Returns a file's stamp without following a symbolic link. All zero if there is no such file.
FileStamp stampOf(const std::filesystem::path &path);

/// Makes `to`, which must not exist, a copy with the same permissions and modification time. The two share
/// their blocks until one is changed, where the file system can do that, and holes stay holes.
std::error_code cloneFile(const std::filesystem::path &from, const std::filesystem::path &to,
                          const std::stop_token &stop);

/// Returns an id that survives renaming or writing to a file or folder, but differs for a new one at the same
/// path. Empty if there is no such file.
QByteArray birthMarkOf(const QString &path);

/// These read and write an extended attribute of a folder, which moves with it to another disk. Not every
/// file system supports them.
QByteArray folderNote(const QString &folder, const char *name);
void setFolderNote(const QString &folder, const char *name, const QByteArray &note);

/// The cores that this process may run on, or fewer if its container's quota allows less.
int usableCores();
/// The number of cores that the cgroups below `root` allow, rounded up, or 0 for no limit.
int coresByQuota(const QString &root);
/// Counts this process's other threads that are running or waiting for a core, up to `most`.
int runnableThreads(int most);

/// The CPU time that the calling thread has used.
std::chrono::nanoseconds threadTime();
/// Names a std::thread, which profilers would otherwise show under the name of its parent thread.
void nameThisThread(const char *name);

struct ProcessUsage
{
    qint64 residentBytes = 0;
    qint64 descriptors = 0;
    qint64 mostDescriptors = 0;
    qint64 threads = 0;
};
ProcessUsage ownUsage();

/// Lifts the limit on open files as far as allowed: the usual 1,024 would cap the sessions.
void allowManySockets();
/// True if a socket that has just been opened took one of the last `count` descriptors.
bool isAmongLastDescriptors(qintptr socket, int count);

/// Makes the system notice, within minutes, a peer that vanished without closing.
void keepAlive(qintptr socket);

/// Tells the peer that nothing more will be sent, and goes on receiving.
void finishWriting(qintptr socket);

/// Returns a second descriptor for the same connection, or -1 on failure.
qintptr duplicateSocket(qintptr socket);
void closeSocket(qintptr socket);
/// These two never block. They return the bytes transferred, which may be 0, or -1 once the peer has gone.
qint64 receiveSome(qintptr socket, std::span<char> buffer);
qint64 sendSome(qintptr socket, std::string_view first, std::string_view second = {});

/// Reads what standard input has, waiting only if it has nothing. Empty at its end.
QByteArray readStandardInput();
bool standardInputIsTerminal();
enum class Echo { Shown, Hidden };
/// Reads a line from the terminal on standard input. Ctrl+C gives an empty one.
QByteArray readTerminalLine(Echo echo);

} // namespace es::platform
