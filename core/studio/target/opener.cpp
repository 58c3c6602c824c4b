#include "opener.h"

#include "gitclone.h"

#include "core/base/files.h"
#include "core/base/waiting.h"
#include "core/episode/testepisode.h"

#include <QFileInfo>

namespace es {

Opener::Opener(OpenTarget &openTarget) : m_openTarget(openTarget)
{
    connect(&openTarget, &OpenTarget::reconnectionWanted, this,
            [this](const Resume &resume) { openNamed(m_openTarget.target()->text(), resume); });
    connect(&openTarget, &OpenTarget::closing, this, &Opener::cancelPending);
}

void Opener::open(const QString &target)
{
    if (!namesOf(m_user.builtIns).contains(target) && Episode::isEpisodeFile(absolutePath(target)))
        openEpisode(absolutePath(target));
    else
        openNamed(target, {});
}

void Opener::openTrusted(const QString &target)
{
    if (const Result<Target> parsed = Target::parse(target, namesOf(m_user.builtIns));
        parsed && !parsed->projectFolder().isEmpty())
        m_user.choices.setTrusted(parsed->location, true);
    open(target);
}

void Opener::open(const QString &target, const Headers &headers)
{
    if (const Result<Target> parsed = Target::parse(target, {}); parsed && parsed->traits().takesHeaders)
        m_user.connections.setHeaders(parsed->text(), headers);
    open(target);
}

Result<> Opener::openGitUrl(const QString &url)
{
    ES_ASSIGN_OR_RETURN(const GitAddress address, GitAddress::parse(url));
    cancelPending();
    m_lastAttempt = address.url;
    m_pendingTarget = Target{Target::Kind::Url, address.url};
    emit pendingChanged(m_pendingTarget);
    m_connecting.start(address.cloneInto(m_user.settings.projectsFolder()),
                       [this](const Result<QString> &folder) {
                           cancelPending();
                           if (folder)
                               open(*folder);
                           else
                               emit openFailed(folder.error());
                       });
    return {};
}

void Opener::reopenLast()
{
    if (const QString last = m_user.settings.value("lastTarget").toString(); !last.isEmpty())
        open(last);
}

Result<> Opener::createProject(const NewProject &project)
{
    ES_ASSIGN_OR_RETURN(const QString folder, project.create());
    m_reading.drop();
    m_user.choices.setTrusted(folder, true);
    return m_openTarget.openLocal(Target::ofProject(folder), {}, project.lockCommand()).map([this] {
        emit created();
    });
}

void Opener::openNamed(const QString &target, const Resume &resume)
{
    m_reading.drop();
    m_lastAttempt = target;
    const Result<> begun =
        Target::parse(target, namesOf(m_user.builtIns)).and_then([&](const Target &parsed) {
            // Some of a package's graders evaluate the answer as code, and the episode may be a stranger's.
            if (resume && parsed.traits().adapter && !m_openTarget.isOpen(parsed))
                return Result<>(fail(
                    ErrorCode::Usage,
                    compose("The episode was played on %1, which a file alone may not start.", parsed.text()),
                    "Open that target first if you trust the episode."));
            if (!parsed.isRemote())
                return m_openTarget.openLocal(parsed, resume);
            if (parsed.traits().needsHubToken)
                m_reading.start(m_user.account.loaded(),
                                [this, parsed, resume](const Result<> &) { openRemote(parsed, resume); });
            else
                openRemote(parsed, resume);
            return Result<>();
        });
    const bool isFolder = !begun && !resume && !target.isEmpty() && QFileInfo(absolutePath(target)).isDir();
    if (const QStringList projects = isFolder ? Project::findAll(target) : QStringList(); projects.size() > 1)
        emit choiceNeeded(absolutePath(target), projects);
    else if (!begun)
        emit(resume ? branchFailed(begun.error()) : openFailed(begun.error()));
}

void Opener::openRemote(const Target &target, const Resume &resume)
{
    cancelPending();
    const bool reconnects = m_openTarget.isOpen(target);
    m_pendingTarget = target;
    if (reconnects)
        m_openTarget.beginReconnecting();
    emit pendingChanged(target);
    m_connecting.start(connectTo(target, resume), [this, resume, reconnects](const Result<> &outcome) {
        if (outcome)
            return;
        m_openTarget.endReconnecting(outcome.error());
        cancelPending();
        if (!reconnects)
            emit(resume ? branchFailed(outcome.error()) : openFailed(outcome.error()));
    });
}

Task<> Opener::connectTo(Target target, Resume resume)
{
    const TargetSpec spec{target, {}, m_user.connections.to(target.text()), {.hub = m_user.account.access()}};
    Owned<RunningTarget> running(new RunningTarget(spec, this, m_user.connections.secretsOf(target.text())));
    Owned<EnvClient> client;
    Pending<Description> answered;
    connect(running.get(), &RunningTarget::failed, &answered,
            [&answered](const Error &error) { answered.set(Failure(error)); });
    connect(running.get(), &RunningTarget::ready, &answered, [&] {
        client = running->createClient(&m_play);
        client->open(answered.callback());
    });
    running->start();
    const Result<Description> description = co_await answered;
    if (!description)
        co_return Failure(running->secrets()->scrubbed(description.error()));
    m_openTarget.openRemote(std::move(running), std::move(client), resume);
    co_return {};
}

void Opener::cancelPending()
{
    m_connecting.drop();
    m_openTarget.endReconnecting({});
    if (std::exchange(m_pendingTarget, std::nullopt))
        emit pendingChanged({});
}

void Opener::openEpisode(const QString &path)
{
    m_reading.start(readEpisode(path), [this](const Result<SharedEpisode> &episode) {
        if (!episode)
            return emit openFailed(episode.error());
        if (*episode == m_play.episode())
            m_play.show();
        else
            m_play.timeline().show(*episode, Timeline::Source::Saved);
        emit episodeOpened();
    });
}

void Opener::showEpisode(const SharedEpisode &episode)
{
    m_reading.drop();
    m_play.timeline().show(episode, Timeline::Source::Saved);
    m_play.timeline().setCursor(episode->stepCount());
    emit episodeOpened();
}

Task<SharedEpisode> Opener::readEpisode(QString path) const
{
    if (path == m_play.episode()->path())
        co_return m_play.episode();
    ES_RETURN(inBackground([path] { return Episode::open(path); }, QFileInfo(path).size() > heavyBytes));
}

void Opener::branch()
{
    const SharedEpisode &episode = m_play.timeline().episode();
    // A file does not say who chose its actions. Test episodes are replayed in place after each save anyway.
    const std::optional<Project> &project = m_openTarget.project();
    const bool isUsersOwn = episode == m_play.episode()
                            || (project && testEpisodePaths(project->folder).contains(episode->path()));
    const PlayModel::Resume resume{
        .episode = episode, .lastTurn = m_play.timeline().cursor(), .needsPrivateCopy = !isUsersOwn};
    const QString target = targetFor(*episode);
    if (m_play.status() != PlayModel::Status::Live || (m_openTarget.playsInPlace() && resume.needsPrivateCopy)
        || target != m_play.identity().target)
        openNamed(target, resume);
    else if (!m_play.isBusy())
        m_play.branch(resume);
}

QString Opener::targetFor(const Episode &episode) const
{
    const std::optional<Target> &open = m_openTarget.target();
    return open && environmentKey(episode.header()) == environmentKey(m_play.identity())
               ? open->text()
               : episode.header().target;
}

} // namespace es
