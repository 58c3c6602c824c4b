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
    /// Added to our own environment. This, not an argument, is the place for a secret.
    QProcessEnvironment variables = {};
    /// Empty for ours.
    QString workingFolder = {};
    InheritedCredentials credentials = InheritedCredentials::None;

    /// As one would type it in a shell.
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

/// Runs a quick tool such as git, and waits for it. Gives its standard output, or nothing if it fails.
std::optional<QByteArray> outputOf(const Command &command);

/// A line as a terminal would leave it on the screen, without colours.
QString printedLine(const QByteArray &bytes);

/// A program in a process group of its own, whose output arrives as lines without terminal escapes.
class ChildProcess : public QObject
{
    Q_OBJECT

public:
    enum class Lifetime {
        /// The group is killed with this object, and the program with our process.
        Bound,
        /// Whatever the program started goes with our process too. A death by signal N is exit code 128 + N.
        WholeGroup,
        /// As Bound, with an input to write to.
        BoundWithInput,
        /// As WholeGroup, with an input.
        WholeGroupWithInput,
        /// The program only sees its input close, and is left to finish. For cleaning up after us.
        UntilInputCloses,
    };

    ChildProcess(const Command &command, QObject *parent, Lifetime lifetime = Lifetime::Bound);
    ~ChildProcess() override;

    /// Waits for its end. A stop terminates it, and gives ErrorCode::Cancelled once it has gone.
    Task<ProcessExit> wait(std::stop_token stop = {});
    /// SIGTERM to the group, and SIGKILL if it is still there after a few seconds.
    void terminate();
    /// SIGKILL to the group. finished() does not follow.
    void kill();
    void write(const QByteArray &input);
    void closeInput();
    /// 0 unless it is running.
    qint64 processId() const { return m_process->processId(); }
    /// Standard error then comes as errorsRead(), and not as lines.
    void passErrorsThrough() { m_errors = Errors::Bytes; }
    /// The lines of standard error then come as errorLineRead().
    void keepErrorsApart() { m_errors = Errors::OwnLines; }

    /// Of standard output. A longer one comes in pieces.
    void setLongestLine(qsizetype bytes) { m_longestLine = bytes; }

signals:
    void errorsRead(const QByteArray &bytes);
    void errorLineRead(const QString &line);
    void lineRead(const QString &line);
    /// Exactly once, and never from inside the constructor.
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
