#pragma once

#include "foldermirror.h"
#include "problem.h"
#include "runsetup.h"
#include "targetspec.h"

#include "core/base/task.h"
#include "core/client/endpoint.h"
#include "core/episode/episode.h"

namespace es {

class NativeRunner;
class ProjectRunner;
class Server;

/// The one owner of a target that runs. It starts, connects to, restarts and stops any kind of target, and
/// takes the secrets out of its log, problems and errors. What a kind cannot do is ignored.
class RunningTarget : public QObject
{
    Q_OBJECT

public:
    /// Starts nothing yet. `secrets` replaces the spec's secrets, for an owner that keeps adding to them.
    explicit RunningTarget(TargetSpec spec, QObject *parent = nullptr, std::shared_ptr<Secrets> secrets = {});
    ~RunningTarget() override;

    /// setUp() fills in the rest of the spec.
    const TargetSpec &spec() const { return m_spec; }
    const std::shared_ptr<Secrets> &secrets() const { return m_secrets; }

    /// Applies setUpRun(), and logs what the user should know of it.
    Result<> setUp(RunPurpose purpose);
    /// Sets the options for the next start.
    void configure(const RunOptions &options, const Connection &connection);
    /// Reads the target's files, and runs none of a project's code. Called again, it gives a level's new
    /// rules to later episodes.
    Result<> load();
    /// Starts the target, or restarts a project's code. Emits ready() or failed() from the event loop.
    void start(const QStringList &changedFiles = {});
    /// Like start(), but gives the outcome.
    Task<> startAndWait();
    /// Emits stopped() from the event loop. After that, only logged() may be emitted.
    void stop();

    using Work = std::function<Task<>(std::stop_token)>;
    /// Sets the target up, starts it, runs `work`, and then stops the target whatever has happened. The token
    /// of `work` is stopped by `stop`, and by a failure of the target unless `recovers` has dealt with that.
    Task<> use(RunPurpose purpose, std::stop_token stop, Work work,
               std::function<bool(const Error &)> recovers = {});
    /// What the environment did to its private copy. Known once use() has ended.
    const FileChanges &fileChanges() const { return m_fileChanges; }

    /// These need ready(). The URL is empty if the environment is not served.
    QUrl url() const { return m_runner ? m_runner->url() : QUrl(); }
    QUrl shippedUrl() const { return m_runner->shippedUrl(); }
    const Connection &connection() const { return m_runner->connection(); }
    Owned<EnvClient> createClient(QObject *parent) const { return m_runner->createClient(parent); }
    Endpoint endpoint() const { return {environment(), url(), connection()}; }
    /// Opens `client`, and gives the header for its episodes. The secrets learn which fields are secret.
    Task<EpisodeHeader> openSession(EnvClient *client);
    /// The id of the environment's process or an ancestor of it. 0 unless that is a child of this process.
    qint64 processId() const { return m_runner->processId(); }

    /// Null unless the environment runs in this process.
    SharedEnvironment environment() const;
    /// Lets other programs reach an environment that runs in this process.
    Result<> serve(const ServerOptions &options);
    /// Null unless serve() has succeeded, or a Python project runs.
    Server *server() const;

    /// True for a Python or C++ project, which can be started again after failed().
    bool canRestart() const { return m_project != nullptr; }
    /// Creates a client whose session disturbs no other. Many projects allow only one session, so a project
    /// gets a second server, which lasts until the next start or closeSpare().
    Task<Owned<EnvClient>> createSpareClient(QObject *parent);
    void closeSpare();
    /// These four forward to the ProjectRunner, if there is one.
    void drain(std::function<void()> done);
    void reportWhereabouts();
    void flushOutput();
    QString toolchain() const;

signals:
    void ready();
    /// May also follow ready(), if the environment goes away.
    void failed(const es::Error &error);
    void stopped();
    void logged(const QString &line);
    /// What a start is waiting for, such as "Installing packages".
    void progressed(const QString &activity);
    /// Reports a problem in more detail than an Error can hold. Also emitted before failed().
    void problemFound(const es::Problem &problem);
    /// The project's code has opened one of the user's files.
    void fileUsed(const QString &path, bool isWritten);
    /// A watched Python project has called breakpoint() with no debugger attached, and has gone on.
    void breakpointPassed();

private:
    void followRunner();

    TargetSpec m_spec;
    const std::shared_ptr<Secrets> m_secrets;
    Owned<Runner> m_runner;
    /// Each points to m_runner if the runner has that type, and is null otherwise.
    ProjectRunner *m_project = nullptr;
    NativeRunner *m_native = nullptr;
    bool m_isStopping = false;
    FileChanges m_fileChanges;
};

/// Keeps targets that are no longer wanted until they have stopped, and so have freed their ports.
class StoppingTargets : public QObject
{
    Q_OBJECT

public:
    /// `owner` is the parent of the targets that will be added.
    explicit StoppingTargets(QObject *owner) : QObject(owner) {}

    /// Stops the target, if there is one. The owner gets no more signals from it.
    void add(Owned<RunningTarget> target);
    bool isEmpty() const { return m_count == 0; }

signals:
    /// Never emitted from inside add().
    void emptied();

private:
    int m_count = 0;
};

} // namespace es
