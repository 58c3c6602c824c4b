#pragma once

#include "playsession.h"
#include "settings.h"

#include "core/runner/runner.h"

#include <QFileSystemWatcher>

namespace es {

/// The target that is open in the studio: its runner, its embedded server and its PlaySession.
class Workspace : public QObject
{
    Q_OBJECT

public:
    enum class Status { Empty, Starting, Running, Failed };

    /// With no `port`, the embedded server takes 8000 or, if that is in use, any free one.
    Workspace(Settings &settings, BuiltIns builtIns, std::optional<quint16> port, QObject *parent = nullptr);
    ~Workspace() override;

    /// Leads to opened() or openFailed(): at once, or for a URL or image when it has answered. Until the
    /// former, whatever was open stays open.
    void open(const QString &target);
    /// The URL or image that is being waited for.
    std::optional<Target> pendingTarget() const { return m_pendingRunner ? m_pendingTarget : std::nullopt; }
    void cancelPending();

    /// Opens the last run's target, if that starts no container and contacts no server.
    void reopenLast();
    /// Reads a level again and replays its episode, which also follows every save. Reconnects to a server.
    void reload();
    Result<> createGridProject(const QString &name, const QString &parentFolder);

    Status status() const;
    const std::optional<Target> &target() const { return m_target; }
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
    PlaySession &play() { return m_play; }

signals:
    /// Another target is open.
    void opened();
    void openFailed(const es::Error &error);
    void reloaded();
    /// Anything above may have changed.
    void changed();

private:
    Result<> beginOpening(const Target &target);
    void awaitRemote(const Target &target, Owned<Runner> runner);
    void giveUpPending(const Error &error);
    void adopt(const Target &target, Owned<Runner> runner, Owned<EnvClient> client);
    bool isOpen(const Target &target) const { return m_target && m_target->text() == target.text(); }
    void readProject();
    void serve();
    void watchFiles();

    Settings &m_settings;
    const BuiltIns m_builtIns;
    const std::optional<quint16> m_fixedPort;
    quint16 m_lastPort = 8000;

    std::optional<Target> m_target;
    std::optional<Project> m_project;
    std::optional<Error> m_problem;
    /// Null once it has failed.
    Owned<Runner> m_runner;
    PlaySession m_play;

    std::optional<Target> m_pendingTarget;
    Owned<Runner> m_pendingRunner;
    Owned<EnvClient> m_pendingClient;

    QFileSystemWatcher m_watcher;
    QTimer m_reloadDelay;
    /// What the watched files held when they were last loaded.
    QByteArray m_watchedContent;
};

} // namespace es
