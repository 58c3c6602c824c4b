#include "core/base/platform.h"

#include "epolldispatcher.h"

#include <QDir>
#include <QFile>
#include <QProcess>
#include <QSocketNotifier>

#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

namespace es::platform {
namespace {

std::array<int, 2> signalPipe{-1, -1};

void forwardSignal(int number)
{
    const int savedErrno = errno;
    const auto byte = static_cast<char>(number);
    [[maybe_unused]] const ssize_t written = write(signalPipe[1], &byte, 1);
    errno = savedErrno;
}

void signalGroup(const QProcess &process, int number)
{
    const auto id = static_cast<pid_t>(process.processId());
    // Just after the fork, the child may not have made its group yet.
    if (id > 0 && kill(-id, number) != 0)
        kill(id, number);
}

} // namespace

QAbstractEventDispatcher *createSocketDispatcher()
{
    auto dispatcher = std::make_unique<EpollDispatcher>();
    return dispatcher->isUsable() ? dispatcher.release() : nullptr;
}

void isolate(QProcess &process, bool diesWithUs)
{
    process.setChildProcessModifier([diesWithUs] {
        // Until exec, our handlers would swallow a signal meant for the child and pass it to the parent.
        for (const int number : {SIGINT, SIGTERM, SIGHUP})
            std::signal(number, SIG_DFL);
        setsid();
        if (diesWithUs)
            prctl(PR_SET_PDEATHSIG, SIGTERM);
    });
}

void terminateGroup(const QProcess &process)
{
    signalGroup(process, SIGTERM);
}

void killGroup(const QProcess &process)
{
    signalGroup(process, SIGKILL);
}

qint64 memoryOfProcessTree(qint64 processId)
{
    const auto read = [](const QString &id, const char *name) {
        QFile file("/proc/" + id + '/' + name);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    };
    QMultiHash<QString, QString> children;
    for (const QString &id : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs, QDir::Unsorted)) {
        // The parent's id follows the name, which may hold anything, and the state.
        const QByteArray status = read(id, "stat");
        children.insert(status.mid(status.lastIndexOf(')')).split(' ').value(2), id);
    }
    qint64 pages = 0;
    QStringList tree(processId > 0 ? 1 : 0, QString::number(processId));
    while (!tree.isEmpty()) {
        const QString id = tree.takeLast();
        const QByteArrayList sizes = read(id, "statm").split(' ');
        pages += sizes.value(1).toLongLong() - sizes.value(2).toLongLong();
        tree += children.values(id);
    }
    return pages * sysconf(_SC_PAGESIZE);
}

void onStopSignal(QObject *context, std::function<void(StopSignal)> handler)
{
    if (pipe2(signalPipe.data(), O_CLOEXEC | O_NONBLOCK) != 0)
        return;
    auto *notifier = new QSocketNotifier(signalPipe[0], QSocketNotifier::Read, context);
    QObject::connect(notifier, &QSocketNotifier::activated, context, [handler = std::move(handler)] {
        char number = 0;
        if (read(signalPipe[0], &number, 1) == 1)
            handler(number == SIGINT ? StopSignal::Interrupt : StopSignal::Terminate);
    });

    struct sigaction action = {};
    action.sa_handler = forwardSignal;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // Under nohup a hang-up must stay ignored.
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
        sigaction(SIGHUP, &action, nullptr);
}

int takeStandardOutput()
{
    const int taken = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    return taken;
}

bool mustBeWrittenInPlace(const QString &path)
{
    struct stat file = {};
    return stat(QFile::encodeName(path), &file) == 0
           && (file.st_nlink > 1 || file.st_uid != geteuid() || file.st_gid != getegid());
}

bool syncToDisk(int descriptor)
{
    return fdatasync(descriptor) == 0;
}

void allowManySockets()
{
    rlimit files = {};
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

void keepAlive(qintptr socket)
{
    const auto set = [socket](int level, int option, int value) {
        setsockopt(static_cast<int>(socket), level, option, &value, sizeof value);
    };
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, 60);
    set(IPPROTO_TCP, TCP_KEEPINTVL, 20);
    set(IPPROTO_TCP, TCP_KEEPCNT, 6);
}

void finishWriting(qintptr socket)
{
    shutdown(static_cast<int>(socket), SHUT_WR);
}

QByteArray readStandardInput()
{
    std::array<char, 65536> buffer{};
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    return {buffer.data(), std::max<ssize_t>(size, 0)};
}

QByteArray readHiddenLine()
{
    termios shown = {};
    tcgetattr(STDIN_FILENO, &shown);
    termios hidden = shown;
    // Ctrl+C only ends the line here, since dying now would leave the terminal without its echo.
    hidden.c_lflag = (hidden.c_lflag & ~static_cast<tcflag_t>(ECHO | ISIG)) | ECHONL;
    hidden.c_cc[VEOL] = shown.c_cc[VINTR];
    tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
    const QByteArray line = readStandardInput();
    tcsetattr(STDIN_FILENO, TCSANOW, &shown);
    return line.endsWith('\n') ? line.chopped(1) : QByteArray();
}

bool standardInputIsTerminal()
{
    return isatty(STDIN_FILENO) == 1;
}

} // namespace es::platform
