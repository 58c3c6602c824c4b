#pragma once

#include "credentials.h"
#include "limits.h"
#include "task.h"

#include <QObject>
#include <QProcess>
#include <QStringList>

#include <array>
#include <optional>

namespace es {

struct Command
{
    QString program = {};
    QStringList arguments = {};
    /// Added to this process's environment variables. Pass secrets here, never as arguments.
    QProcessEnvironment variables = {};
    /// If empty, the program inherits this process's working folder.
    QString workingFolder = {};
    InheritedCredentials credentials = InheritedCredentials::None;

    /// Returns the command as one would type it in a shell.
    QString line() const;
};

struct ProcessExit
{
    /// -1 if the program could not start or was killed.
    int code = -1;
    /// The last lines of each channel.
    QStringList output;
    QStringList errors;

    bool succeeded() const { return code == 0; }
};

/// Runs a quick tool such as git and waits for it. Returns its standard output, or nullopt if it fails.
std::optional<QByteArray> outputOf(const Command &command);

/// Returns a line as a terminal would leave it on the screen, without colours.
QString printedLine(const QByteArray &bytes);

/// A program in a process group of its own, whose output arrives as lines without terminal escapes.
class ChildProcess : public QObject
{
    Q_OBJECT

public:
    enum class Lifetime {
        /// Destroying this object kills the group. The program also dies when our process does.
        Bound,
        /// Like Bound, but its children also die with our process. Signal N gives exit code 128 + N.
        WholeGroup,
        /// Like Bound, with a writable standard input.
        BoundWithInput,
        /// Like WholeGroup, with a writable standard input.
        WholeGroupWithInput,
        /// The program is not killed: its input closes and it is left to finish. Used for cleanup helpers.
        UntilInputCloses,
    };

    ChildProcess(const Command &command, QObject *parent, Lifetime lifetime = Lifetime::Bound);
    ~ChildProcess() override;

    /// Waits for the program to exit. A stop request terminates it, then fails with ErrorCode::Cancelled.
    Task<ProcessExit> wait(std::stop_token stop = {});
    /// Sends SIGTERM to the group, then SIGKILL if it is still running after a few seconds.
    void terminate();
    /// Sends SIGKILL to the group. finished() is not emitted.
    void kill();
    void write(const QByteArray &input);
    void closeInput();
    /// Returns 0 unless the program is running.
    qint64 processId() const { return m_process->processId(); }
    /// Delivers standard error as raw bytes through errorsRead(), instead of as lines.
    void passErrorsThrough() { m_errors = Errors::Bytes; }
    /// Delivers the lines of standard error through errorLineRead(), instead of lineRead().
    void keepErrorsApart() { m_errors = Errors::OwnLines; }

    /// Limits the length of a line of standard output. A longer line arrives in pieces.
    void setLongestLine(qsizetype bytes) { m_longestLine = bytes; }

signals:
    void errorsRead(const QByteArray &bytes);
    void errorLineRead(const QString &line);
    void lineRead(const QString &line);
    /// Emitted exactly once, and never from inside the constructor.
    void finished(const es::ProcessExit &exit);

private:
    enum class Errors { WithOutput, OwnLines, Bytes };
    static constexpr qsizetype usualLongestLine = 64 * limits::kibibyte;

    void read(QProcess::ProcessChannel channel, bool toEnd);

    QProcess *m_process;
    Lifetime m_lifetime;
    Errors m_errors = Errors::WithOutput;
    qsizetype m_longestLine = usualLongestLine;
    ProcessExit m_exit;
    std::array<QByteArray, 2> m_unfinishedLines;
};

} // namespace es
