#include "workspace.h"

#include "core/base/durations.h"
#include "core/base/files.h"
#include "core/project/scaffold.h"
#include "core/runner/nativerunner.h"

#include <QFileInfo>

namespace es {
namespace {

/// The files that a target is loaded from.
QStringList sourceFiles(const Target &target)
{
    if (target.kind == Target::Kind::Project)
        return {Project::findManifest(target.location), Project::findLevel(target.location)};
    return target.kind == Target::Kind::Level ? QStringList(target.location) : QStringList();
}

QByteArray contentOf(const QStringList &files)
{
    QByteArray content;
    for (const QString &file : files)
        content += readFile(file).value_or(QByteArray());
    return content;
}

} // namespace

Workspace::Workspace(Settings &settings, BuiltIns builtIns, std::optional<quint16> port,
                     const QString &episodeFolder)
    : m_settings(settings),
      m_builtIns(std::move(builtIns)),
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
        const auto *native = qobject_cast<NativeRunner *>(m_runner.get());
        m_watch.setServer(native ? native->server() : nullptr, m_play.identity());
    });

    // Editors save in several steps, and many replace the file, which only its folder gets to hear of.
    m_reloadDelay.setSingleShot(true);
    m_reloadDelay.setInterval(std::chrono::milliseconds(100));
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_reloadDelay, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_reloadDelay, qOverload<>(&QTimer::start));
    connect(&m_reloadDelay, &QTimer::timeout, this, [this] {
        if (contentOf(sourceFiles(*m_target)) != m_watchedContent)
            reload();
        else
            watchFiles();
    });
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
    if (!begun)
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

void Workspace::readEpisode(const QString &path, Callback<SharedEpisode> done)
{
    if (path == m_play.episode()->path())
        return done(m_play.episode());
    compute(
        this, QFileInfo(path).size() > heavyBytes, [path] { return Episode::open(path); }, std::move(done));
}

void Workspace::reconnectAndReplay()
{
    if (m_target)
        openTarget(m_target->text(), m_play.lastPlayed(true));
}

void Workspace::branch()
{
    const PlaySession::Resume resume{m_timeline.episode(), m_timeline.cursor()};
    const QString target = targetFor(*resume.episode);
    if (m_play.status() != PlaySession::Status::Live || target != m_play.identity().target)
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
    if (const Owned<Runner> runner = std::move(m_pendingRunner))
        runner->stop();
    emit changed();
}

void Workspace::reopenLast()
{
    if (const QString last = m_settings.value("lastTarget").toString(); !last.isEmpty())
        open(last);
}

void Workspace::reload()
{
    // Steps on someone else's server may have effects outside it, so they are never repeated unasked.
    auto *native = qobject_cast<NativeRunner *>(m_runner.get());
    if (!native)
        return m_target ? open(m_target->text()) : void();

    watchFiles();
    const Result<SharedEnvironment> environment = loadNative(*m_target, m_builtIns);
    m_problem = environment ? std::nullopt : std::optional(environment.error());
    if (environment) {
        native->replaceEnvironment(*environment);
        readProject();
        serve();
        attach(native->createClient(&m_play), m_play.lastPlayed(false));
        emit reloaded();
    }
    emit changed();
}

Result<> Workspace::createGridProject(const QString &name, const QString &parentFolder)
{
    return createProject(name, "grid", parentFolder).and_then([this](const QString &folder) {
        return beginOpening({Target::Kind::Project, folder});
    });
}

Workspace::Status Workspace::status() const
{
    if (!m_target)
        return Status::Empty;
    if (pendingTarget() && isOpen(*m_pendingTarget))
        return Status::Starting;
    if (!m_runner || m_play.status() == PlaySession::Status::Lost)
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
    return m_runner ? m_runner->url() : QUrl();
}

std::optional<int> Workspace::clientCount() const
{
    const auto *native = qobject_cast<NativeRunner *>(m_runner.get());
    return native && native->server() ? std::optional(native->server()->sessionCount()) : std::nullopt;
}

Result<> Workspace::beginOpening(const Target &target, const Resume &resume)
{
    if (target.kind == Target::Kind::Plugin) {
        return fail(ErrorCode::Unsupported,
                    "A plugin does not run inside the studio, which its crash would take down.",
                    "Serve it with envhost, then connect to its URL.", target.location);
    }
    return Runner::create(target, m_builtIns, m_connections.to(target.text()), this)
        .map([&](Owned<Runner> runner) {
            cancelPending();
            if (target.isRemote())
                return awaitRemote(target, std::move(runner), resume);
            Owned<EnvClient> client = runner->createClient(&m_play);
            adopt(target, std::move(runner), std::move(client), resume);
        });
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
                adopt(*m_pendingTarget, std::move(m_pendingRunner), std::move(m_pendingClient), resume);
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

void Workspace::adopt(const Target &target, Owned<Runner> runner, Owned<EnvClient> client,
                      const Resume &resume)
{
    const bool isAnother = !isOpen(target);
    if (m_runner)
        m_runner->stop();
    m_runner = std::move(runner);
    m_runner->disconnect(this);
    connect(m_runner.get(), &Runner::failed, this, [this](const Error &error) {
        m_problem = error;
        std::exchange(m_runner, nullptr)->stop();
        emit changed();
    });
    m_target = target;
    m_problem.reset();
    readProject();
    serve();
    watchFiles();
    if (isAnother)
        m_play.detach();
    attach(std::move(client), resume);

    m_settings.setValue("lastTarget", target.isRemote() ? QString() : target.text());
    if (target.kind != Target::Kind::BuiltIn)
        m_settings.addRecentTarget(target.text());
    emit opened();
}

void Workspace::attach(Owned<EnvClient> client, const Resume &resume)
{
    const Connection connection = m_connections.to(m_target->text());
    const std::shared_ptr<Secrets> &secrets = m_connections.secretsOf(m_target->text());
    client->setReplyTime(connection.replyTime);
    m_play.attach(std::move(client), {m_target->text(), title()}, secrets, resume);
}

void Workspace::readProject()
{
    m_project.reset();
    if (m_target->kind == Target::Kind::Project)
        Project::open(m_target->location).map([this](const Project &project) { m_project = project; });
}

void Workspace::serve()
{
    auto *native = qobject_cast<NativeRunner *>(m_runner.get());
    if (!native || native->server())
        return;
    Result<> served = native->serve({.port = m_fixedPort.value_or(m_lastPort)});
    if (!served && !m_fixedPort)
        served = native->serve({.port = 0});
    if (!served) {
        m_problem = served.error();
        return;
    }
    m_lastPort = static_cast<quint16>(native->url().port());
    connect(native->server(), &Server::sessionCountChanged, this, &Workspace::changed);
}

void Workspace::watchFiles()
{
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
        m_watcher.removePaths(watched);
    const QStringList files = sourceFiles(*m_target);
    m_watchedContent = contentOf(files);
    for (const QString &file : files) {
        const QString folder =
            m_target->kind == Target::Kind::Project ? m_target->location : QFileInfo(file).path();
        for (const QString &path : {file, folder}) {
            if (QFileInfo::exists(path))
                m_watcher.addPath(path);
        }
    }
}

} // namespace es
