#pragma once

#include "outputfeed.h"
#include "problem.h"
#include "runner.h"

#include "core/base/background.h"
#include "core/base/childprocess.h"

namespace es {

/// Runs a project's own code in other processes, so that nothing it does can take this one down. It keeps
/// its port from one start to the next, and can be started again after failed().
class ProjectRunner : public Runner
{
    Q_OBJECT

public:
    /// No code runs until start().
    ProjectRunner(QString folder, RunOptions options, const Connection &connection, QObject *parent);
    /// The folder where a project's packages are installed, or its plugin is built.
    static QString cacheFolderOf(const Project &project);

    ~ProjectRunner() override { m_copyStop.request_stop(); }

    void start() final { restart({}); }
    void stop() final;
    /// Starts from the current files. Emits ready() or failed() later, unless another call supersedes it.
    void restart(const QStringList &changedFiles);

    /// Starts a second server with the same code, whose sessions and output disturb nobody. Requires ready().
    /// A restart, openSpare() or closeSpare() ends that server and leaves a waiting task unfinished.
    virtual Task<QUrl> openSpare() = 0;
    virtual void closeSpare() = 0;

    /// Makes a server in another process refuse new sessions, and calls `done` when the open ones have ended
    /// or timed out. Only stop() may be called afterwards.
    virtual void drain(std::function<void()> done) { done(); }

    /// Asks unresponsive code which line it is at. The answer, if any, arrives as problemFound().
    virtual void reportWhereabouts() {}

    /// Logs what was printed so far.
    void flushOutput() { m_output.flush(); }
    QUrl url() const override { return m_url; }
    /// Names the toolchain, such as "Python 3.12". Empty until it is known.
    virtual QString toolchain() const = 0;

    /// Sets the options for the next restart.
    void configure(const RunOptions &options, const Connection &connection);

signals:
    /// What is being waited for, such as "Installing packages".
    void progressed(const QString &activity);
    /// Reports a problem in more detail than an Error can hold. Also emitted before failed().
    void problemFound(const es::Problem &problem);
    /// The project's code has opened one of the user's files.
    void fileUsed(const QString &path, bool isWritten);
    /// A watched Python project has called breakpoint() with no debugger attached, and has gone on.
    void breakpointPassed();

protected:
    /// What restart() does once the private copy, if there is one, is up to date.
    virtual void restartCode(const QStringList &changedFiles) = 0;
    virtual void stopCode() = 0;

    /// While this is true, no code may start. restartCode() is called when the copy is done.
    bool isBeingCopied() const;
    /// These three forward to the PrivateCopy, and change nothing if there is none.
    QString folderToRunIn() const;
    Command confined(const Command &command) const;
    QString withRealPaths(const QString &text) const;

    /// Reads the manifest again, and calls giveUp() if that fails.
    std::optional<Project> readProject();
    /// Fails the start unless becomeReady() is called within the start timeout.
    void expectReady();
    void becomeReady(quint16 port);
    void giveUp(const Problem &problem);
    /// Logs the problem's details, then calls giveUp(). Use it if the details are not in the log yet.
    void logAndGiveUp(const Problem &problem);
    void stopWaiting() { m_deadline.stop(); }
    /// Stops the running or starting code, because its replacement cannot be started.
    virtual void abandonStart(const Error &reason) = 0;
    /// Calls abandonStart(), then reports `error` through problemFound() and failed().
    void refuse(const Error &error);

    const QString &folder() const { return m_folder; }
    const RunOptions &options() const { return m_options; }
    /// The port of the last start, or else the requested port.
    quint16 port() const { return static_cast<quint16>(m_url.port(m_options.server.port)); }
    OutputFeed &output() { return m_output; }

private:
    void timeOut();

    const QString m_folder;
    RunOptions m_options;
    OutputFeed m_output;
    Delay m_deadline{this, &ProjectRunner::timeOut};
    QUrl m_url;
    LatestOnly m_copying{this};
    std::stop_source m_copyStop;
};

} // namespace es
