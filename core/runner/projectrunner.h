#pragma once

#include "outputfeed.h"
#include "problem.h"
#include "runner.h"

#include "core/base/background.h"
#include "core/base/childprocess.h"

#include <stop_token>

namespace es {

/// Runs a project's own code in other processes, so that nothing it does can take this one down. It keeps
/// its port from one start to the next, and can be started again after failed().
class ProjectRunner : public Runner
{
    Q_OBJECT

public:
    /// For a project that hasCode(), which runs only from start() on.
    static Owned<ProjectRunner> create(const Project &project, const RunOptions &options,
                                       const Connection &connection, QObject *parent);
    /// Where such a project's packages are installed, or its plugin is built.
    static QString cacheFolderOf(const Project &project);

    ~ProjectRunner() override { m_copyStop.request_stop(); }

    void start() final { restart({}); }
    void stop() final;
    /// Starts from the files as they are now. Leads to ready() or failed(), unless a later call outdates it.
    void restart(const QStringList &changedFiles);

    /// A second server with the same code, whose sessions and output disturb nobody. It needs ready(), and
    /// lasts until the next restart or call of either function, which also drop `done`.
    virtual void openSpare(Callback<QUrl> done) = 0;
    virtual void closeSpare() = 0;

    /// Has the server refuse new sessions, and calls `done` when the open ones have ended or had their time.
    /// It may call it again. Only stop() may follow.
    virtual void drain(std::function<void()> done) = 0;

    /// For code that does not answer: may lead to problemFound(), with the line that it is at.
    virtual void reportWhereabouts() {}

    /// Logs what was printed so far.
    void flushOutput() { m_output.flush(); }
    QUrl url() const override { return m_url; }
    /// Such as "Python 3.12". Empty until it is known.
    virtual QString toolchain() const = 0;

    /// For the next restart.
    void configure(const RunOptions &options, const Connection &connection);

signals:
    /// What is being waited for, such as "Installing packages".
    void progressed(const QString &activity);
    /// Also before failed(), with more than an Error can hold.
    void problemFound(const es::Problem &problem);
    /// The project's code has opened one of the user's files.
    void fileUsed(const QString &path, bool isWritten);

protected:
    ProjectRunner(QString folder, RunOptions options, const Connection &connection, QObject *parent);

    /// What restart() does once the private copy, if there is one, is up to date.
    virtual void restartCode(const QStringList &changedFiles) = 0;
    virtual void stopCode() = 0;

    /// No code may start meanwhile. restartCode() follows.
    bool isBeingCopied() const;
    /// These three are as in PrivateCopy, and change nothing without one.
    QString folderToRunIn() const;
    Command confined(const Command &command) const;
    QString withRealPaths(const QString &text) const;

    /// Reads the manifest again, and gives up if that fails.
    std::optional<Project> readProject();
    /// Gives up unless becomeReady() follows within the time for a start.
    void expectReady();
    void becomeReady(quint16 port);
    void giveUp(const Problem &problem);
    /// The same, for details that are not in the log yet.
    void logAndGiveUp(const Problem &problem);
    void stopWaiting() { m_deadline.stop(); }
    /// Stops the code that runs or is starting, since none can take its place.
    virtual void abandonStart(const Error &reason) = 0;
    /// Abandons the start, and gives up.
    void refuse(const Error &error);

    const QString &folder() const { return m_folder; }
    const RunOptions &options() const { return m_options; }
    /// Of the last start, or else the one that was asked for.
    quint16 port() const { return static_cast<quint16>(m_url.port(m_options.server.port)); }
    OutputFeed &output() { return m_output; }

private:
    const QString m_folder;
    RunOptions m_options;
    OutputFeed m_output;
    QTimer m_deadline{this};
    QUrl m_url;
    LatestOnly m_copying{this};
    std::stop_source m_copyStop;
};

} // namespace es
