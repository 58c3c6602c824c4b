#include "opentarget.h"

#include "core/server/server.h"

namespace es {

OpenTarget::OpenTarget(UserContext &user, PlayModel &play, std::optional<quint16> port)
    : m_user(user), m_play(play), m_fixedPort(port)
{
    connect(&m_watcher, &SourceWatcher::changed, this, [this](const QStringList &files) {
        // Cancel means that nothing more is to be started unasked.
        if (!m_problem || m_problem->code != ErrorCode::Cancelled)
            runLocal(resumeAfterSave(), files);
        emit saved();
    });
    followHost();
    followPlay();
}

void OpenTarget::followHost()
{
    connect(&m_host, &ProjectHost::fileUsed, &m_watcher, &SourceWatcher::noteUse);
    connect(&m_host, &ProjectHost::prepared, &m_watcher, &SourceWatcher::catchUp);
    connect(&m_host, &ProjectHost::progressed, this, &OpenTarget::announceChanges);
    connect(&m_host, &ProjectHost::needsChanged, this, &OpenTarget::projectChanged);
    connect(&m_host, &ProjectHost::ready, this, [this] {
        m_lastPort = static_cast<quint16>(url().port());
        if (server())
            connect(server(), &Server::sessionCountChanged, this, &OpenTarget::announceChanges,
                    Qt::UniqueConnection);
        goLive(running()->createClient(&m_play), m_resume);
    });
    connect(&m_host, &ProjectHost::failed, this, [this](const Error &error) {
        emit interrupted();
        setProblem(error);
        m_play.abandon(error);
    });
    connect(&m_host, &ProjectHost::closed, this, &OpenTarget::serve);
}

void OpenTarget::followPlay()
{
    const auto flushOutput = [this] {
        if (running())
            running()->flushOutput();
    };
    connect(&m_play, &PlayModel::statusChanged, this, &OpenTarget::announceChanges);
    connect(&m_play, &PlayModel::turnBegan, this, [this, flushOutput] {
        flushOutput();
        m_log.beginTurn();
        if (m_play.lastTurn().exists() || m_play.problemOf(Request::Kind::Reset))
            m_problems.putBehind();
    });
    connect(&m_play, &PlayModel::turnTaken, this, [this, flushOutput](int step) {
        flushOutput();
        m_log.endTurn(step);
    });
}

void OpenTarget::announceChanges()
{
    if (std::exchange(m_announcedStatus, status()) != status())
        emit statusChanged(status());
    if (std::exchange(m_announcedActivity, m_host.activity()) != m_host.activity())
        emit activityChanged(m_host.activity());
    if (std::exchange(m_announcedUrl, url()) != url())
        emit urlChanged(url());
    if (std::exchange(m_announcedClients, clientCount()) != clientCount())
        emit clientCountChanged(clientCount());
}

void OpenTarget::setProblem(const std::optional<Error> &problem)
{
    if (std::exchange(m_problem, problem) || problem)
        emit problemChanged();
}

OpenTarget::Status OpenTarget::status() const
{
    if (!m_target)
        return Status::Empty;
    if (needsTrust())
        return Status::Untrusted;
    if (m_host.isStarting() || m_isReconnecting)
        return Status::Starting;
    if (!running() || m_play.status() == PlayModel::Status::Lost)
        return Status::Failed;
    return m_play.status() == PlayModel::Status::Live ? Status::Running : Status::Starting;
}

QString OpenTarget::title() const
{
    if (m_target && m_target->isUrl() && m_play.identity().target == m_target->text())
        return m_play.identity().title;
    return m_project ? m_project->name : m_target ? m_target->shortName() : QString();
}

const std::optional<Project> &OpenTarget::project() const
{
    static const std::optional<Project> none;
    return m_target && m_target->isEditable() ? m_project : none;
}

std::optional<int> OpenTarget::clientCount() const
{
    return server() ? std::optional(server()->sessionCount()) : std::nullopt;
}

TargetSpec OpenTarget::spec() const
{
    return {*m_target,
            m_user.builtIns,
            m_user.connections.to(m_target->text()),
            {.python = m_project && m_project->kind == Project::Kind::Python
                           ? m_host.pythonFor(m_project->folder)
                           : QString(),
             .variables = m_host.variables(),
             .hub = m_user.account.access()},
            *secrets()};
}

Result<> OpenTarget::openLocal(const Target &target, const Resume &resume,
                               const std::optional<Command> &preparation)
{
    if (target.isPlugin())
        return fail(ErrorCode::Unsupported,
                    "A plugin does not run inside the studio, which its crash would take down.",
                    "Serve it with envhost, then connect to its URL.", target.location);
    const QString folder = target.manifestFolder();
    Result<> fit = folder.isEmpty()
                       ? loadNative(target, m_user.builtIns).map([](const SharedEnvironment &) {})
                       : Project::open(folder).map([](const Project &) {});
    // A file in Latin-1 opens, so that the user can be offered its conversion.
    if (!fit && fit.error().code != ErrorCode::NotUtf8
        && (folder.isEmpty() || fit.error().code == ErrorCode::NewerFormat
            || Project::findManifest(folder).isEmpty()))
        return fit;
    takeTarget(target);
    if (preparation)
        m_host.runFirst(*preparation, "Locking its packages' versions");
    runLocal(resume);
    emit opened();
    return {};
}

void OpenTarget::openRemote(Owned<RunningTarget> running, Owned<EnvClient> client, const Resume &resume)
{
    takeTarget(running->spec().target);
    m_running = std::move(running);
    m_running->setParent(this);
    connect(m_running.get(), &RunningTarget::failed, this, [this](const Error &error) {
        discardRunning();
        setProblem(error);
        announceChanges();
    });
    goLive(std::move(client), resume);
    emit projectChanged();
    emit opened();
}

void OpenTarget::beginReconnecting()
{
    m_isReconnecting = true;
    setProblem({});
    m_play.hangUp();
    announceChanges();
}

void OpenTarget::endReconnecting(const std::optional<Error> &failure)
{
    if (std::exchange(m_isReconnecting, false) && failure)
        setProblem(failure);
    announceChanges();
}

void OpenTarget::takeTarget(const Target &target)
{
    emit closing();
    emit interrupted();
    const bool isAnother = !isOpen(target);
    discardRunning();
    m_target = target;
    m_project.reset();
    m_hasRun = m_isReconnecting = false;
    setProblem({});
    if (isAnother) {
        m_host.stop();
        m_problems.clear();
        m_log.clear();
        m_watcher.watch(target);
        m_play.detach();
        m_usesPrivateCopy = false;
    }
    m_user.settings.setValue("lastTarget", target.isRemote() ? QString() : target.text());
    if (!target.isBuiltIn())
        m_user.settings.addRecentTarget(target.text());
}

void OpenTarget::reload()
{
    // Steps on someone else's server may have effects outside it, so they are never repeated unasked.
    if (m_target && m_target->isRemote())
        emit reconnectionWanted({});
    else if (m_target)
        runWithLatestFiles(resumeAfterSave());
}

void OpenTarget::reconnectAndReplay()
{
    if (m_target && m_target->isRemote())
        emit reconnectionWanted(m_play.lastPlayed(true));
    else if (m_target)
        runWithLatestFiles(m_play.lastPlayed(true));
}

Task<> OpenTarget::untilStarted()
{
    return until([this] { return !m_host.isStarting(); });
}

Task<> OpenTarget::untilSettled()
{
    return until([this] {
        return !m_host.isStarting() && status() != Status::Starting
               && !(status() == Status::Running && m_play.isBusy());
    });
}

Task<> OpenTarget::until(std::function<bool()> holds)
{
    while (!holds()) {
        Pending<> change;
        const auto note = [&change] { change.set({}); };
        connect(this, &OpenTarget::statusChanged, &change, note);
        connect(this, &OpenTarget::activityChanged, &change, note);
        connect(&m_play, &PlayModel::statusChanged, &change, note);
        [[maybe_unused]] const Result<> changed = co_await change;
    }
    co_return {};
}

} // namespace es
