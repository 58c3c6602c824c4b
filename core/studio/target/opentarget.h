#pragma once

#include "projecthost.h"

#include "core/runner/sourcewatcher.h"
#include "core/studio/play/playmodel.h"
#include "core/studio/usercontext.h"

namespace es {

/// The target that is open in the studio. It keeps that running, starts it again after each save, and gives
/// Play a session on it.
class OpenTarget : public QObject
{
    Q_OBJECT

public:
    enum class Status { Empty, Untrusted, Starting, Running, Failed };
    using Resume = std::optional<PlayModel::Resume>;

    OpenTarget(UserContext &user, PlayModel &play, std::optional<quint16> port);

    const std::optional<Target> &target() const { return m_target; }
    /// Target::text(), which stored runs name their target by. Empty if nothing is open.
    QString targetText() const { return m_target ? m_target->text() : QString(); }
    bool isOpen(const Target &target) const { return m_target && m_target->text() == target.text(); }
    /// The user's project. Empty for any other target, such as an adapter, and if the manifest cannot be
    /// read.
    const std::optional<Project> &project() const;
    Status status() const;
    QString title() const;
    /// Empty if nothing is served or reached.
    QUrl url() const { return running() ? running()->url() : QUrl(); }
    /// A problem with the target itself. PlayModel has the problems of the episode.
    const std::optional<Error> &problem() const { return m_problem; }
    /// Null unless the target has been started.
    RunningTarget *running() const { return m_running ? m_running.get() : m_host.running(); }
    /// The embedded server, or null.
    Server *server() const { return running() ? running()->server() : nullptr; }
    /// The sessions that other programs hold on the embedded server.
    std::optional<int> clientCount() const;

    /// secrets() and spec() need an open target. spec() describes a second copy that plays like the live one.
    const std::shared_ptr<Secrets> &secrets() const { return m_user.connections.secretsOf(m_target->text()); }
    TargetSpec spec() const;

    /// Opens a built-in, a level or a project. A broken project opens too, so that it can be fixed.
    /// `preparation` runs before a project's first start.
    Result<> openLocal(const Target &target, const Resume &resume,
                       const std::optional<Command> &preparation = {});
    /// Takes over a URL, an image or a Space that has answered.
    void openRemote(Owned<RunningTarget> running, Owned<EnvClient> client, const Resume &resume);
    /// Releases the session on a remote target, since its server may allow only one.
    void beginReconnecting();
    void endReconnecting(const std::optional<Error> &failure);

    /// Starts a project or level again and replays its episode, as after every save. Reconnects to a server.
    void reload();
    /// Connects again and replays what was played, since a server's state cannot be restored.
    void reconnectAndReplay();
    /// Whether problem() is caused by a file in Latin-1.
    bool canConvertToUtf8() const;
    /// Converts the Latin-1 file that problem() names, and reloads.
    void convertToUtf8();
    /// Waits until a project is no longer being installed, built or started.
    Task<> untilStarted();
    /// Like untilStarted(), but also waits for the replay that follows.
    Task<> untilSettled();

    /// The functions from here to moveToPrivateCopy() need an open project.
    void setTrusted(bool trusted);
    bool replaysAfterSave() const;
    void setReplaysAfterSave(bool replays);
    void cancelStart();
    /// Installs the project's packages, or builds its plugin, from scratch.
    void startFromScratch();
    /// Remembers whether the project gets these keys of the user's, and starts it again if it gains one.
    Result<> answerSecrets(const SecretAnswers &answers);
    /// Whether a policy's actions in Play would reach the project's own files.
    bool playsInPlace() const { return m_project && m_project->hasCode() && !m_usesPrivateCopy; }
    /// Restarts the project on a private copy and replays the episode. The project stays on the copy until
    /// another target is opened.
    Result<> moveToPrivateCopy();

    UserContext &user() const { return m_user; }
    PlayModel &play() const { return m_play; }
    ProjectHost &host() { return m_host; }
    RunLog &log() { return m_log; }
    ProblemList &problems() { return m_problems; }

signals:
    /// Another target is about to be opened. project() still returns the old project.
    void closing();
    /// Another target is open.
    void opened();
    /// The running target is about to stop or restart, or has failed.
    void interrupted();
    /// Play has a new session on the target.
    void wentLive();
    /// Emitted after wentLive(), for every start but the first, with how many clients' sessions it closed.
    void reloaded(int closedSessions);
    /// The content of a file that the target runs from has changed.
    void saved();
    /// A remote target is to be opened again.
    void reconnectionWanted(const es::OpenTarget::Resume &resume);
    /// The user has withheld a key, and no restart was needed.
    void secretWithheld();

    void statusChanged(es::OpenTarget::Status status);
    /// `activity` says what a starting project is waiting for. It is empty once the start is over.
    void activityChanged(const QString &activity);
    void problemChanged();
    /// The project's manifest has been read again, or the user's choices for it have changed.
    void projectChanged();
    void urlChanged(const QUrl &url);
    void clientCountChanged(std::optional<int> count);

private:
    void followHost();
    void followPlay();
    /// Emits the signal of each property that differs from its last announcement.
    void announceChanges();
    void setProblem(const std::optional<Error> &problem);
    Task<> until(std::function<bool()> holds);

    void takeTarget(const Target &target);
    bool needsTrust() const;
    Resume resumeAfterSave() const;
    /// Runs the target without waiting for the watcher to notice a save.
    void runWithLatestFiles(const Resume &resume);
    void runLocal(const Resume &resume, const QStringList &changedFiles = {});
    void runCode(const Resume &resume, const QStringList &changedFiles);
    void runNative(const Resume &resume);
    void discardRunning();
    void serve();
    void goLive(Owned<EnvClient> client, const Resume &resume);

    UserContext &m_user;
    PlayModel &m_play;
    const std::optional<quint16> m_fixedPort;
    quint16 m_lastPort = 8000;

    std::optional<Target> m_target;
    std::optional<Project> m_project;
    std::optional<Error> m_problem;
    RunLog m_log;
    ProblemList m_problems;
    ProjectHost m_host{m_user.choices, m_log, m_problems};
    /// Null after a failure, and for a project with code, which m_host runs.
    Owned<RunningTarget> m_running;
    SourceWatcher m_watcher;
    /// The episode to resume once m_host has started the project.
    Resume m_resume;
    bool m_usesPrivateCopy = false;
    bool m_hasRun = false;
    int m_closedSessions = 0;
    bool m_isReconnecting = false;

    Status m_announcedStatus = Status::Empty;
    QString m_announcedActivity;
    QUrl m_announcedUrl;
    std::optional<int> m_announcedClients;
    TaskSlot m_conversion{this};
};

} // namespace es
