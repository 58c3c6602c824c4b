#include "workspace.h"

#include "browserchoice.h"

#include "core/base/durations.h"
#include "core/base/files.h"
#include "core/episode/csvexport.h"
#include "core/episode/pythonexport.h"
#include "core/runner/nativerunner.h"
#include "core/runner/retirement.h"

#include <QFileInfo>

namespace es {

Workspace::Workspace(Settings &settings, BuiltIns builtIns, std::optional<quint16> port,
                     const QString &episodeFolder)
    : m_settings(settings),
      m_builtIns(std::move(builtIns)),
      m_dataFolder(QFileInfo(episodeFolder).path()),
      m_fixedPort(port),
      m_play(settings, m_timeline, episodeFolder),
      m_watch(m_timeline, episodeFolder),
      m_library(episodeFolder)
{
    connect(&m_library, &EpisodeLibrary::moved, this, [this](const QString &from, const QString &to) {
        for (const SharedEpisode &episode : {m_play.episode(), m_timeline.episode()}) {
            if (episode->path() == from)
                episode->setPath(to);
        }
        emit changed();
    });
    connect(&m_play, &PlaySession::statusChanged, this, &Workspace::changed);
    connect(&m_play, &PlaySession::described, this, [this] {
        const NativeRunner *native = nativeRunner();
        m_watch.setServer(native ? native->server() : nullptr, m_play.identity());
    });

    applyChosenBrowser(settings);
    followSaves();
}

Workspace::~Workspace()
{
    if (m_runner)
        m_runner->stop();
}

void Workspace::open(const QString &target)
{
    if (!namesOf(m_builtIns).contains(target) && Episode::isEpisodeFile(absolutePath(target)))
        openEpisode(absolutePath(target));
    else
        openTarget(target, {});
}

void Workspace::openTrusted(const QString &target)
{
    if (const Result<Target> parsed = Target::parse(target, namesOf(m_builtIns));
        parsed && parsed->kind == Target::Kind::Project)
        m_choices.setTrusted(parsed->location, true);
    open(target);
}

void Workspace::open(const QString &target, const Headers &headers)
{
    if (const Result<Target> parsed = Target::parse(target, {}); parsed && parsed->kind == Target::Kind::Url)
        m_connections.setHeaders(parsed->text(), headers);
    open(target);
}

void Workspace::openTarget(const QString &target, const Resume &resume)
{
    ++m_openings;
    m_lastAttempt = target;
    const Result<> begun = Target::parse(target, namesOf(m_builtIns)).and_then([&](const Target &parsed) {
        return beginOpening(parsed, resume);
    });
    const bool isFolder = !begun && !resume && !target.isEmpty() && QFileInfo(absolutePath(target)).isDir();
    if (const QStringList projects = isFolder ? Project::findAll(target) : QStringList(); projects.size() > 1)
        emit choiceNeeded(absolutePath(target), projects);
    else if (!begun)
        emit(resume ? branchFailed(begun.error()) : openFailed(begun.error()));
}

void Workspace::openEpisode(const QString &path)
{
    readEpisode(path, [this, opening = ++m_openings](const Result<SharedEpisode> &episode) {
        if (opening != m_openings)
            return;
        if (!episode)
            return emit openFailed(episode.error());
        if (*episode == m_play.episode())
            m_play.show();
        else
            m_timeline.show(*episode, Timeline::Source::Saved);
        emit episodeOpened();
    });
}

void Workspace::showEpisode(const SharedEpisode &episode)
{
    ++m_openings;
    m_sampledEpisode = episode;
    m_timeline.show(episode, Timeline::Source::Saved);
    m_timeline.setCursor(episode->stepCount());
    emit episodeOpened();
}

void Workspace::readEpisode(const QString &path, Callback<SharedEpisode> done)
{
    if (path == m_play.episode()->path())
        return done(m_play.episode());
    compute(
        this, QFileInfo(path).size() > heavyBytes, [path] { return Episode::open(path); }, std::move(done));
}

void Workspace::exportEpisode(const SharedEpisode &episode, Export format, const QString &path,
                              QObject *context, Callback<> done)
{
    const bool isServed = targetFor(*episode) == m_play.identity().target && !url().isEmpty();
    const auto write = [episode, format, path, server = isServed ? url() : QUrl(usualServer)]() -> Result<> {
        if (format == Export::Csv)
            return writeFileInPieces(path, [&](const ByteSink &sink) { writeCsv(*episode, sink); });
        return pythonScript(*episode, server).and_then([&](const QString &script) {
            return writeFile(path, script.toUtf8());
        });
    };
    compute(context, true, write, std::move(done));
}

void Workspace::reconnectAndReplay()
{
    if (m_target && m_target->isRemote())
        openTarget(m_target->text(), m_play.lastPlayed(true));
    else if (m_target)
        runWithLatestFiles(m_play.lastPlayed(true));
}

void Workspace::branch()
{
    const PlaySession::Resume resume{m_timeline.episode(), m_timeline.cursor()};
    const QString target = targetFor(*resume.episode);
    if (m_play.status() != PlaySession::Status::Live || (playsInPlace() && isSampled(resume))
        || target != m_play.identity().target)
        openTarget(target, resume);
    else if (!m_play.isBusy())
        m_play.branch(resume);
}

QString Workspace::targetFor(const Episode &episode) const
{
    const bool isOpenOne = m_target && environmentKey(episode.header()) == environmentKey(m_play.identity());
    return isOpenOne ? m_target->text() : episode.header().target;
}

void Workspace::setTimeLimits(double replySeconds, double startSeconds)
{
    m_connections.setTimeLimits(replySeconds, startSeconds);
    m_play.setReplyTime(fromSeconds(replySeconds));
}

void Workspace::cancelPending()
{
    m_pendingClient.reset();
    discardRunner(std::move(m_pendingRunner));
    emit changed();
}

void Workspace::reopenLast()
{
    if (const QString last = m_settings.value("lastTarget").toString(); !last.isEmpty())
        open(last);
}

Workspace::Status Workspace::status() const
{
    if (!m_target)
        return Status::Empty;
    if (needsTrust())
        return Status::Untrusted;
    if (m_host.isStarting() || (pendingTarget() && isOpen(*m_pendingTarget)))
        return Status::Starting;
    if ((!m_runner && !m_host.runner()) || m_play.status() == PlaySession::Status::Lost)
        return Status::Failed;
    return m_play.status() == PlaySession::Status::Live ? Status::Running : Status::Starting;
}

QString Workspace::title() const
{
    if (m_target && m_target->kind == Target::Kind::Url && m_play.identity().target == m_target->text())
        return m_play.identity().title;
    return m_project ? m_project->name : m_target ? m_target->shortName() : QString();
}

QUrl Workspace::url() const
{
    return m_runner ? m_runner->url() : m_host.runner() ? m_host.runner()->url() : QUrl();
}

std::optional<int> Workspace::clientCount() const
{
    const NativeRunner *native = nativeRunner();
    return native && native->server() ? std::optional(native->server()->sessionCount()) : std::nullopt;
}

Result<> Workspace::beginOpening(const Target &target, const Resume &resume)
{
    if (target.kind == Target::Kind::Plugin) {
        return fail(ErrorCode::Unsupported,
                    "A plugin does not run inside the studio, which its crash would take down.",
                    "Serve it with envhost, then connect to its URL.", target.location);
    }
    if (target.kind == Target::Kind::Space && !m_account.isLoaded()) {
        m_account.load(this, [this, target, resume, opening = m_openings] {
            if (opening == m_openings)
                openTarget(target.text(), resume);
        });
        return {};
    }
    if (target.isRemote()) {
        return Runner::create(target, m_builtIns, m_connections.to(target.text()),
                              {.hub = m_account.access()}, this)
            .map([&](Owned<Runner> runner) {
                cancelPending();
                awaitRemote(target, std::move(runner), resume);
            });
    }
    std::optional<Project> project;
    Result<> fit = target.kind == Target::Kind::Project
                       ? Project::open(target.location).map([&](const Project &read) { project = read; })
                       : loadNative(target, m_builtIns).map([](const SharedEnvironment &) {});
    const bool canBeMended = !fit && target.kind == Target::Kind::Project
                             && fit.error().code != ErrorCode::NewerFormat
                             && !Project::findManifest(target.location).isEmpty();
    if (!fit && !canBeMended)
        return fit;
    takeTarget(target);
    m_project = std::move(project);
    runAsRead(resume);
    emit opened();
    return {};
}

void Workspace::awaitRemote(const Target &target, Owned<Runner> runner, const Resume &resume)
{
    m_pendingTarget = target;
    m_pendingRunner = std::move(runner);
    // The server may allow only the session that we hold.
    if (isOpen(target)) {
        m_problem.reset();
        m_play.hangUp();
    }
    connect(m_pendingRunner.get(), &Runner::failed, this,
            [this, resume](const Error &error) { giveUpPending(resume, error); });
    connect(m_pendingRunner.get(), &Runner::ready, this, [this, resume] {
        m_pendingClient = m_pendingRunner->createClient(&m_play);
        m_pendingClient->open([this, resume](const Result<Description> &answered) {
            if (answered)
                adoptPending(resume);
            else
                giveUpPending(resume, answered.error());
        });
    });
    m_pendingRunner->start();
    emit changed();
}

void Workspace::giveUpPending(const Resume &resume, const Error &error)
{
    const bool wasReconnecting = isOpen(*m_pendingTarget);
    if (wasReconnecting)
        m_problem = error;
    cancelPending();
    if (!wasReconnecting)
        emit(resume ? branchFailed(error) : openFailed(error));
}

void Workspace::adoptPending(const Resume &resume)
{
    Owned<Runner> runner = std::move(m_pendingRunner);
    Owned<EnvClient> client = std::move(m_pendingClient);
    takeTarget(*m_pendingTarget);
    m_runner = std::move(runner);
    m_runner->disconnect(this);
    connect(m_runner.get(), &Runner::failed, this, [this](const Error &error) {
        m_problem = error;
        discardRunner(std::move(m_runner));
        emit changed();
    });
    attach(std::move(client), resume);
    emit opened();
}

void Workspace::takeTarget(const Target &target)
{
    emit closing();
    const bool isAnother = !isOpen(target);
    cancelPending();
    m_kept.stop();
    discardRunner(std::move(m_runner));
    m_target = target;
    m_project.reset();
    m_problem.reset();
    m_hasRun = m_areKeptDue = false;
    if (isAnother) {
        m_host.stop();
        m_problems.clear();
        m_log.clear();
        m_watcher.watch(target);
        m_play.detach();
        m_usesPrivateCopy = false;
    }
    m_settings.setValue("lastTarget", target.isRemote() ? QString() : target.text());
    if (target.kind != Target::Kind::BuiltIn)
        m_settings.addRecentTarget(target.text());
}

void Workspace::attach(Owned<EnvClient> client, const Resume &resume)
{
    const Connection connection = m_connections.to(m_target->text());
    client->setReplyTime(connection.replyTime);
    m_play.setIgnored(m_project                ? m_project->ignoredAfterEdit()
                      : m_target->isEditable() ? QStringList(levelInState)
                                               : QStringList());
    m_play.attach(std::move(client), {m_target->text(), title()}, secrets(), resume);
}

} // namespace es
