#include "core/base/platform.h"

#include "epolldispatcher.h"

#include <QProcess>
#include <QSocketNotifier>

#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <termios.h>
#include <unistd.h>

namespace es::platform {
namespace {

std::array<int, 2> signalPipe{-1, -1};
bool isSignalPipeUnclaimed = false;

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

void terminateProcess(qint64 processId)
{
    if (processId > 0)
        kill(static_cast<pid_t>(processId), SIGTERM);
}

void terminateGroup(const QProcess &process)
{
    signalGroup(process, SIGTERM);
}

void killGroup(const QProcess &process)
{
    signalGroup(process, SIGKILL);
}

void onStopSignal(QObject *context, std::function<void(StopSignal)> handler)
{
    holdStopSignals();
    isSignalPipeUnclaimed = false;
    auto *notifier = new QSocketNotifier(signalPipe[0], QSocketNotifier::Read, context);
    QObject::connect(notifier, &QSocketNotifier::activated, context, [handler = std::move(handler)] {
        char number = 0;
        if (read(signalPipe[0], &number, 1) == 1)
            handler(number == SIGINT ? StopSignal::Interrupt : StopSignal::Terminate);
    });
}

void holdStopSignals()
{
    if (std::exchange(isSignalPipeUnclaimed, true) || pipe2(signalPipe.data(), O_CLOEXEC | O_NONBLOCK) != 0)
        return;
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

QByteArray readStandardInput()
{
    std::array<char, 65536> buffer{};
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    return {buffer.data(), std::max<ssize_t>(size, 0)};
}

QByteArray readTerminalLine(Echo echo)
{
    termios before = {};
    tcgetattr(STDIN_FILENO, &before);
    termios asking = before;
    // Ctrl+C only ends the line here, since dying now would leave the terminal as it is set for the question.
    asking.c_lflag =
        (asking.c_lflag & ~static_cast<tcflag_t>(echo == Echo::Hidden ? ECHO | ISIG : ISIG)) | ECHONL;
    asking.c_cc[VEOL] = before.c_cc[VINTR];
    tcsetattr(STDIN_FILENO, TCSANOW, &asking);
    const QByteArray line = readStandardInput();
    tcsetattr(STDIN_FILENO, TCSANOW, &before);
    return line.endsWith('\n') ? line.chopped(1) : QByteArray();
}

bool standardInputIsTerminal()
{
    return isatty(STDIN_FILENO) == 1;
}

} // namespace es::platform
