#include "workspace.h"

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

Workspace::Workspace(Settings &settings, BuiltIns builtIns, std::optional<quint16> port, QObject *parent)
    : QObject(parent), m_settings(settings), m_builtIns(std::move(builtIns)), m_fixedPort(port)
{
    connect(&m_play, &PlaySession::statusChanged, this, &Workspace::changed);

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
    const Result<> begun = Target::parse(target, namesOf(m_builtIns)).and_then([this](const Target &parsed) {
        return beginOpening(parsed);
    });
    if (!begun)
        emit openFailed(begun.error());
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
        m_play.attach(native->createClient(&m_play), PlaySession::Start::SameEpisode);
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

Result<> Workspace::beginOpening(const Target &target)
{
    if (target.kind == Target::Kind::Plugin) {
        return fail(ErrorCode::Unsupported,
                    "A plugin does not run inside the studio, which its crash would take down.",
                    "Serve it with envhost, then connect to its URL.", target.location);
    }
    return Runner::create(target, m_builtIns, this).map([&](Owned<Runner> runner) {
        cancelPending();
        if (target.isRemote())
            return awaitRemote(target, std::move(runner));
        Owned<EnvClient> client = runner->createClient(&m_play);
        adopt(target, std::move(runner), std::move(client));
    });
}

void Workspace::awaitRemote(const Target &target, Owned<Runner> runner)
{
    m_pendingTarget = target;
    m_pendingRunner = std::move(runner);
    // The server may allow only the session that we hold.
    if (isOpen(target)) {
        m_problem.reset();
        m_play.hangUp();
    }
    connect(m_pendingRunner.get(), &Runner::failed, this, &Workspace::giveUpPending);
    connect(m_pendingRunner.get(), &Runner::ready, this, [this] {
        m_pendingClient = m_pendingRunner->createClient(&m_play);
        m_pendingClient->open([this](const Result<Description> &answered) {
            if (answered)
                adopt(*m_pendingTarget, std::move(m_pendingRunner), std::move(m_pendingClient));
            else
                giveUpPending(answered.error());
        });
    });
    m_pendingRunner->start();
    emit changed();
}

void Workspace::giveUpPending(const Error &error)
{
    const bool wasReconnecting = isOpen(*m_pendingTarget);
    if (wasReconnecting)
        m_problem = error;
    cancelPending();
    if (!wasReconnecting)
        emit openFailed(error);
}

void Workspace::adopt(const Target &target, Owned<Runner> runner, Owned<EnvClient> client)
{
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
    m_play.detach();
    m_play.attach(std::move(client), PlaySession::Start::NewEpisode);

    m_settings.setValue("lastTarget", target.isRemote() ? QString() : target.text());
    if (target.kind != Target::Kind::BuiltIn)
        m_settings.addRecentTarget(target.text());
    emit opened();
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
