#pragma once

#include "opentarget.h"

#include "core/scaffold/scaffold.h"

namespace es {

/// Opens what the user asks for: a target, a new project or an episode. A later request replaces one that is
/// still waiting.
class Opener : public QObject
{
    Q_OBJECT

public:
    explicit Opener(OpenTarget &openTarget);

    /// Leads to OpenTarget::opened() or openFailed(): at once, or for a URL, image or Space when it has
    /// answered. Until then, whatever was open stays open. A folder with several projects leads to
    /// choiceNeeded().
    void open(const QString &target);
    /// Opens a target that the user named on the command line, which implies trust.
    void openTrusted(const QString &target);
    /// The headers are used for that address until the program ends, and are never stored.
    void open(const QString &target, const Headers &headers);
    /// Clones a repository into the folder of projects, and opens it untrusted. Fails if `url` names none.
    Result<> openGitUrl(const QString &url);
    /// Opens the last run's target, if that starts no container and contacts no server.
    void reopenLast();
    /// Writes the project, trusts it and opens it.
    Result<> createProject(const NewProject &project);

    /// Leads to episodeOpened() or openFailed(). It needs no server, and the live episode stays as it is.
    void openEpisode(const QString &path);
    /// Shows an episode from a check or a run, with the cursor at its end.
    void showEpisode(const SharedEpisode &episode);
    /// Returns the live episode directly if `path` is its file. A large file is read in the background.
    Task<SharedEpisode> readEpisode(QString path) const;
    /// Replays the shown episode up to the cursor and lets the user play on. Opens its target if needed.
    void branch();
    /// The target on which an episode is replayed: the open one if it is the same environment, or else its
    /// own.
    QString targetFor(const Episode &episode) const;

    /// The URL, image, Space or repository that is being waited for.
    const std::optional<Target> &pendingTarget() const { return m_pendingTarget; }
    void cancelPending();
    /// The target that was last asked for, whether or not it opened.
    const QString &lastAttempt() const { return m_lastAttempt; }

    OpenTarget &openTarget() const { return m_openTarget; }

signals:
    /// Emitted after OpenTarget::opened() for a new project.
    void created();
    void choiceNeeded(const QString &folder, const QStringList &projects);
    void episodeOpened();
    void openFailed(const es::Error &error);
    /// Emitted instead of openFailed() if the target was being opened for a branch.
    void branchFailed(const es::Error &error);
    void pendingChanged(const std::optional<es::Target> &target);

private:
    using Resume = OpenTarget::Resume;

    void openNamed(const QString &target, const Resume &resume);
    void openRemote(const Target &target, const Resume &resume);
    Task<> connectTo(Target target, Resume resume);

    OpenTarget &m_openTarget;
    UserContext &m_user = m_openTarget.user();
    PlayModel &m_play = m_openTarget.play();
    QString m_lastAttempt;
    std::optional<Target> m_pendingTarget;
    /// The pending read of an episode's file or of the keychain.
    TaskSlot m_reading{this};
    TaskSlot m_connecting{this};
};

} // namespace es
