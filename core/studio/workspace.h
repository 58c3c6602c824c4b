#pragma once

#include "connections.h"
#include "hubaccount.h"
#include "keptchecks.h"
#include "playsession.h"
#include "projecthost.h"
#include "sessionwatch.h"

#include "core/episode/library.h"
#include "core/runner/sourcewatcher.h"
#include "core/scaffold/scaffold.h"

namespace es {

class NativeRunner;

/// The target that is open in the studio: its runner, its embedded server, and the episodes that are played,
/// watched and kept.
class Workspace : public QObject
{
    Q_OBJECT

public:
    enum class Status { Empty, Untrusted, Starting, Running, Failed };
    enum class Export { Csv, Python };

    /// With no `port`, the embedded server takes 8000 or, if that is in use, any free one.
    Workspace(Settings &settings, BuiltIns builtIns, std::optional<quint16> port,
              const QString &episodeFolder);
    ~Workspace() override;

    /// Leads to opened() or openFailed(): at once, or for a URL, image or Space when it has answered. Until
    /// the former, whatever was open stays open. A project opens even if it is broken, so that it can be
    /// mended. A folder with several leads to choiceNeeded().
    void open(const QString &target);
    /// The same, for a target that the user has named on the command line, which is to trust it.
    void openTrusted(const QString &target);
    /// The same. The headers are used for that address until the program ends, and are never stored.
    void open(const QString &target, const Headers &headers);
    /// Leads to episodeOpened() or openFailed(). It needs no server, and the live episode stays as it is.
    void openEpisode(const QString &path);
    /// The same for one that is in no file, with the cursor at its end.
    void showEpisode(const SharedEpisode &episode);
    /// For any purpose. The live episode is given as it is, and any other is read in the background.
    void readEpisode(const QString &path, Callback<SharedEpisode> done);
    /// In the background. A script connects to the open target if the episode is of that environment.
    void exportEpisode(const SharedEpisode &episode, Export format, const QString &path, QObject *context,
                       Callback<> done);
    /// The URL, image or Space that is being waited for.
    std::optional<Target> pendingTarget() const { return m_pendingRunner ? m_pendingTarget : std::nullopt; }
    void cancelPending();
    /// The target that was last asked for, whether or not it opened.
    const QString &lastAttempt() const { return m_lastAttempt; }

    /// Opens the last run's target, if that starts no container and contacts no server.
    void reopenLast();
    /// Starts a project or level again and replays its episode, as after every save. Reconnects to a server.
    void reload();
    /// Connects again and replays what was played, since a server's state cannot be restored.
    void reconnectAndReplay();
    /// Replays the episode on show up to the cursor and hands over, opening its target if need be.
    void branch();
    /// The target on which an episode is replayed: the open one if it is the same environment, or else its
    /// own.
    QString targetFor(const Episode &episode) const;
    /// What is known for that target in this run.
    Secrets &secretsFor(const Episode &episode) { return *m_connections.secretsOf(targetFor(episode)); }

    const Connections &connections() const { return m_connections; }
    void setTimeLimits(double replySeconds, double startSeconds);

    /// Writes it, trusts it and opens it.
    Result<> createProject(const NewProject &project);
    /// These need an open project.
    void setTrusted(bool trusted);
    void setReplaysAfterSave(bool replays);
    void cancelStart();
    /// Installs its packages, or builds its plugin, from nothing.
    void startAfresh();
    /// Remembers whether the project gets these keys of the user's, and starts it again if that is news to
    /// it.
    Result<> answerSecrets(const SecretAnswers &answers);
    /// Whether a policy's actions in Play would reach the project's own files.
    bool playsInPlace() const { return m_project && m_project->hasCode() && !m_usesPrivateCopy; }
    /// Starts it again on a private copy, where it stays until another target is opened, and replays the
    /// episode.
    Result<> moveToPrivateCopy();
    /// Fails if no project is open.
    Result<> keepAsTest(const QString &name, const Episode &episode);
    /// Does nothing unless the project is running.
    void checkKeptEpisodes();
    bool replaysAfterSave() const;

    Status status() const;
    const std::optional<Target> &target() const { return m_target; }
    /// Nothing for other targets, and while its manifest cannot be read.
    const std::optional<Project> &project() const { return m_project; }
    QString title() const;
    /// Empty if nothing is served or reached.
    QUrl url() const;
    /// Sessions that other programs hold on the embedded server; nothing if it is not running.
    std::optional<int> clientCount() const;
    /// About the target itself; PlaySession has those of the episode.
    const std::optional<Error> &problem() const { return m_problem; }

    const BuiltIns &builtIns() const { return m_builtIns; }
    Settings &settings() { return m_settings; }
    /// Holds the saved episodes' folder, and whatever else is kept for the user.
    QString dataFolder() const { return m_dataFolder; }
    ProjectChoices &choices() { return m_choices; }
    HubAccount &account() { return m_account; }
    ProjectHost &host() { return m_host; }
    RunLog &log() { return m_log; }
    ProblemList &problems() { return m_problems; }
    KeptChecks &kept() { return m_kept; }
    const std::shared_ptr<Secrets> &secrets() { return m_connections.secretsOf(m_target->text()); }
    Timeline &timeline() { return m_timeline; }
    PlaySession &play() { return m_play; }
    SessionWatch &watch() { return m_watch; }
    EpisodeLibrary &library() { return m_library; }

signals:
    /// A target is about to be opened, and project() is still the one that gives way.
    void closing();
    /// Another target is open.
    void opened();
    /// After opened(), for a new project.
    void created();
    void choiceNeeded(const QString &folder, const QStringList &projects);
    void episodeOpened();
    void openFailed(const es::Error &error);
    /// Instead of openFailed(), where the target was wanted for a branch.
    void branchFailed(const es::Error &error);
    void reloaded();
    /// A file that the target runs from has other content.
    void saved();
    /// Anything above may have changed.
    void changed();

private:
    using Resume = std::optional<PlaySession::Resume>;

    void openTarget(const QString &target, const Resume &resume);
    Result<> beginOpening(const Target &target, const Resume &resume = {});
    void attach(Owned<EnvClient> client, const Resume &resume);

    void awaitRemote(const Target &target, Owned<Runner> runner, const Resume &resume);
    void giveUpPending(const Resume &resume, const Error &error);
    void adoptPending(const Resume &resume);
    void takeTarget(const Target &target);
    bool isOpen(const Target &target) const { return m_target && m_target->text() == target.text(); }

    /// Null unless a built-in or a level is running.
    NativeRunner *nativeRunner() const;
    void followSaves();
    bool needsTrust() const;
    bool isSampled(const Resume &resume) const
    {
        return resume && resume->episode == m_sampledEpisode.lock();
    }
    Resume resumeAfterSave() const;
    void runLocal(const Resume &resume, const QStringList &changedFiles = {});
    /// Does not wait for the watcher to hear of a save.
    void runWithLatestFiles(const Resume &resume);
    /// The same, with the manifest as m_project has it.
    void runAsRead(const Resume &resume, const QStringList &changedFiles = {});
    void stopNative();
    void runCode(const Resume &resume, const QStringList &changedFiles);
    void runNative(const Resume &resume);
    void goLive(Owned<EnvClient> client, const Resume &resume);
    void serve();

    Settings &m_settings;
    const BuiltIns m_builtIns;
    const QString m_dataFolder;
    const std::optional<quint16> m_fixedPort;
    quint16 m_lastPort = 8000;

    std::optional<Target> m_target;
    std::optional<Project> m_project;
    std::optional<Error> m_problem;
    ProjectChoices m_choices{m_settings};
    HubAccount m_account{m_settings};
    RunLog m_log;
    ProblemList m_problems;
    ProjectHost m_host{m_choices, m_log, m_problems};
    /// Null once it has failed, and for a project with code, which the host runs.
    Owned<Runner> m_runner;
    Timeline m_timeline{m_settings};
    PlaySession m_play;
    SessionWatch m_watch;
    EpisodeLibrary m_library;
    Connections m_connections{m_settings};
    QString m_lastAttempt;
    /// Counts what the user has asked to open, so that a slow file or keychain does not replace a later
    /// choice.
    int m_openings = 0;

    std::optional<Target> m_pendingTarget;
    Owned<Runner> m_pendingRunner;
    Owned<EnvClient> m_pendingClient;

    SourceWatcher m_watcher;
    KeptChecks m_kept{m_problems};
    /// For the start that the host is making.
    Resume m_resume;
    /// The last one from a check or a run that was put on show, whose actions the user did not choose.
    std::weak_ptr<Episode> m_sampledEpisode;
    bool m_usesPrivateCopy = false;
    bool m_hasRun = false;
    bool m_areKeptDue = false;
};

} // namespace es
