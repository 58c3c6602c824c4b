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

bool isRemote(const Target &target)
{
    return target.kind == Target::Kind::Url || target.kind == Target::Kind::Docker;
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

Result<> Workspace::open(const QString &target)
{
    return Target::parse(target, namesOf(m_builtIns))
        .and_then([this](const Target &parsed) { return launch(parsed, PlaySession::Start::NewEpisode); })
        .map([this] {
            m_settings.setValue("lastTarget", isRemote(*m_target) ? QString() : m_target->text());
            if (m_target->kind != Target::Kind::BuiltIn)
                m_settings.addRecentTarget(m_target->text());
            emit opened();
        });
}

bool Workspace::reopenLast()
{
    return open(m_settings.value("lastTarget").toString()).has_value();
}

void Workspace::reload()
{
    if (!m_target)
        return;
    // Steps on someone else's server may have effects outside it, so they are never repeated unasked.
    const auto start = isRemote(*m_target) ? PlaySession::Start::NewEpisode : PlaySession::Start::SameEpisode;
    if (const Result<> launched = launch(Target(*m_target), start); !launched) {
        m_problem = launched.error();
        watchFiles();
        emit changed();
        return;
    }
    emit reloaded();
}

Result<> Workspace::createGridProject(const QString &name, const QString &parentFolder)
{
    return createProject(name, "grid", parentFolder).and_then([this](const QString &folder) {
        return open(folder);
    });
}

Workspace::Status Workspace::status() const
{
    if (!m_target)
        return Status::Empty;
    if (m_runnerFailed || m_play.status() == PlaySession::Status::Lost)
        return Status::Failed;
    return m_play.status() == PlaySession::Status::Live ? Status::Running : Status::Starting;
}

QString Workspace::title() const
{
    return m_project ? m_project->name : m_target ? m_target->shortName() : QString();
}

QUrl Workspace::url() const
{
    return m_runner && !m_runnerFailed ? m_runner->url() : QUrl();
}

std::optional<int> Workspace::clientCount() const
{
    const auto *native = qobject_cast<NativeRunner *>(m_runner.get());
    return native && native->server() ? std::optional(native->server()->sessionCount()) : std::nullopt;
}

Result<> Workspace::launch(const Target &target, PlaySession::Start start)
{
    if (target.kind == Target::Kind::Plugin) {
        return fail(ErrorCode::Unsupported,
                    "A plugin does not run inside the studio, which its crash would take down.",
                    "Serve it with envhost, then connect to its URL.", target.location);
    }
    Result<Owned<Runner>> runner = Runner::create(target, m_builtIns, this);
    if (!runner)
        return Failure(runner.error());

    if (m_runner)
        m_runner->stop();
    m_runner = std::move(*runner);
    m_target = target;
    m_project.reset();
    if (target.kind == Target::Kind::Project)
        Project::open(target.location).map([this](const Project &project) { m_project = project; });
    m_problem.reset();
    m_runnerFailed = false;
    serve();
    watchFiles();

    connect(m_runner.get(), &Runner::ready, this,
            [this, start] { m_play.attach(m_runner->createClient(&m_play), start); });
    connect(m_runner.get(), &Runner::failed, this, [this](const Error &error) {
        m_problem = error;
        m_runnerFailed = true;
        m_runner->stop();
        emit changed();
    });
    m_runner->start();
    if (start == PlaySession::Start::NewEpisode)
        m_play.detach();
    emit changed();
    return {};
}

void Workspace::serve()
{
    auto *native = qobject_cast<NativeRunner *>(m_runner.get());
    if (!native)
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
