#include "workspace.h"

#include "core/base/text.h"
#include "core/runner/nativerunner.h"
#include "core/runner/retirement.h"

// The part of Workspace that runs what is on this machine, and runs it again after each save.
namespace es {

NativeRunner *Workspace::nativeRunner() const
{
    return qobject_cast<NativeRunner *>(m_runner.get());
}

void Workspace::followSaves()
{
    connect(&m_watcher, &SourceWatcher::changed, this, [this](const QStringList &files) {
        // Cancel means that nothing more is to be started unasked.
        if (!m_problem || m_problem->code != ErrorCode::Cancelled)
            runLocal(resumeAfterSave(), files);
        emit saved();
    });
    connect(&m_host, &ProjectHost::fileUsed, &m_watcher, &SourceWatcher::noteUse);
    connect(&m_host, &ProjectHost::prepared, &m_watcher, &SourceWatcher::catchUp);
    connect(&m_host, &ProjectHost::progressed, this, &Workspace::changed);
    connect(&m_host, &ProjectHost::ready, this, [this] {
        m_lastPort = static_cast<quint16>(m_host.runner()->url().port());
        goLive(m_host.runner()->createClient(&m_play), m_resume);
    });
    connect(&m_host, &ProjectHost::failed, this, [this](const Error &error) {
        m_kept.stop();
        m_problem = error;
        m_play.abandon(error);
        emit changed();
    });
    connect(&m_host, &ProjectHost::closed, this, [this] {
        serve();
        emit changed();
    });

    const auto flushOutput = [this] {
        if (m_host.runner())
            m_host.runner()->flushOutput();
    };
    connect(&m_play, &PlaySession::turnBegan, this, [this, flushOutput] {
        flushOutput();
        m_log.beginTurn();
    });
    connect(&m_play, &PlaySession::turnTaken, this, [this, flushOutput](int step) {
        flushOutput();
        m_log.endTurn(step);
    });
    // After the live episode, which is what the author is waiting for.
    connect(&m_play, &PlaySession::statusChanged, this, [this] {
        if (m_play.status() == PlaySession::Status::Live && !m_play.isBusy()
            && std::exchange(m_areKeptDue, false))
            checkKeptEpisodes();
    });
}

void Workspace::reload()
{
    // Steps on someone else's server may have effects outside it, so they are never repeated unasked.
    if (m_target && m_target->isRemote())
        open(m_target->text());
    else if (m_target)
        runWithLatestFiles(resumeAfterSave());
}

void Workspace::runWithLatestFiles(const Resume &resume)
{
    const QStringList changedFiles = m_watcher.catchUp();
    runLocal(resume, changedFiles);
    if (!changedFiles.isEmpty())
        emit saved();
}

Result<> Workspace::createProject(const NewProject &project)
{
    return project.create().map([&](const QString &folder) {
        ++m_openings;
        m_choices.setTrusted(folder, true);
        takeTarget({Target::Kind::Project, folder});
        if (const std::optional<Command> lock = project.lockCommand())
            m_host.runFirst(*lock, "Locking its packages' versions");
        runLocal({});
        emit opened();
        emit created();
    });
}

void Workspace::setTrusted(bool trusted)
{
    m_choices.setTrusted(m_target->location, trusted);
    reload();
}

bool Workspace::needsTrust() const
{
    return m_project && m_project->needsTrust() && !m_choices.isTrusted(m_project->folder);
}

bool Workspace::replaysAfterSave() const
{
    return !m_project || m_choices.replays(*m_project);
}

void Workspace::setReplaysAfterSave(bool replays)
{
    m_choices.setReplays(m_project->folder, replays);
    emit changed();
}

void Workspace::cancelStart()
{
    m_host.stop();
    m_problem = Error{ErrorCode::Cancelled, "The start was cancelled."};
    m_play.abandon(*m_problem);
    emit changed();
}

void Workspace::startAfresh()
{
    m_kept.stop();
    m_host.discardCache(*m_project);
    reload();
}

Result<> Workspace::answerSecrets(const SecretAnswers &answers)
{
    return rememberSecretAnswers(m_target->location, answers).map([&] {
        for (const QString &name : answers.keys())
            m_host.noteDecision(name);
        if (answers.values().contains(true))
            return reload();
        if (replaysAfterSave())
            checkKeptEpisodes();
        emit changed();
    });
}

Result<> Workspace::moveToPrivateCopy()
{
    if (!replaysAfterSave() && m_play.episode()->stepCount() > 0) {
        return fail(
            ErrorCode::Usage,
            "A policy plays on a private copy of the project, and replay is off, so this episode cannot "
            "go on there.",
            "Reset first.");
    }
    m_usesPrivateCopy = true;
    runWithLatestFiles(m_play.lastPlayed(true));
    return {};
}

Result<> Workspace::keepAsTest(const QString &name, const Episode &episode)
{
    if (!m_project)
        return fail(ErrorCode::NotFound, "No project is open, or its manifest cannot be read.");
    return pathToKeep(m_project->folder, name)
        .and_then([&](const QString &path) { return keepEpisode(episode, path); })
        .map([this] {
            if (replaysAfterSave())
                checkKeptEpisodes();
        });
}

void Workspace::checkKeptEpisodes()
{
    Runner *runner = m_runner ? m_runner.get() : m_host.runner();
    if (!m_project || !runner || m_host.isStarting() || status() == Status::Failed
        || m_play.identity().target.isEmpty() || !m_host.undecidedSecrets().empty())
        return;
    // Not with the user's own rules, or a test could pass here and fail in CI.
    m_kept.run(*runner, *m_project, m_play.identity(), m_connections.to(m_target->text()), secrets(),
               {true, m_project->ignoredAfterEdit()});
}

Workspace::Resume Workspace::resumeAfterSave() const
{
    return replaysAfterSave() ? m_play.lastPlayed(false) : std::nullopt;
}

void Workspace::runLocal(const Resume &resume, const QStringList &changedFiles)
{
    m_project.reset();
    if (m_target->kind == Target::Kind::Project)
        Project::open(m_target->location).map([this](const Project &project) { m_project = project; });
    runAsRead(resume, changedFiles);
}

void Workspace::runAsRead(const Resume &resume, const QStringList &changedFiles)
{
    m_kept.stop();
    m_problems.clear();
    m_problem.reset();
    m_areKeptDue = false;
    m_watcher.setEager(m_project ? !m_project->hasCode() : m_target->kind == Target::Kind::Level);
    if (m_project && m_project->needsTrust() && !needsTrust())
        m_choices.setTrusted(m_project->folder, true);
    if (needsTrust()) {
        stopNative();
        m_host.stop();
    } else if (m_project && m_project->hasCode()) {
        runCode(resume, changedFiles);
    } else {
        runNative(resume);
    }
    emit changed();
}

void Workspace::stopNative()
{
    discardRunner(std::move(m_runner));
    m_play.suspend();
}

void Workspace::runCode(const Resume &resume, const QStringList &changedFiles)
{
    stopNative();
    if (!changedFiles.isEmpty())
        m_log.append(compose("— %1 was saved —", changedFiles.first().section('/', -1)));
    m_resume = resume;
    m_usesPrivateCopy = m_usesPrivateCopy || isSampled(resume);
    m_host.start({*m_project, m_connections.to(m_target->text()), secrets(), m_fixedPort.value_or(m_lastPort),
                  !m_fixedPort, changedFiles, m_usesPrivateCopy});
}

void Workspace::runNative(const Resume &resume)
{
    m_host.stop();
    const Result<SharedEnvironment> environment =
        m_project ? loadProject(*m_project) : loadNative(*m_target, m_builtIns);
    NativeRunner *native = nativeRunner();
    if (!environment) {
        // A level that was running goes on, so that connected clients are not cut off by a typing mistake.
        m_problem = environment.error();
        m_problems.add({{environment.error()}});
        if (!native)
            m_play.abandon(*m_problem);
        return;
    }
    if (native)
        native->replaceEnvironment(*environment);
    else
        m_runner.reset(new NativeRunner(*environment, m_connections.to(m_target->text()), this));
    serve();
    goLive(m_runner->createClient(&m_play), resume);
}

void Workspace::goLive(Owned<EnvClient> client, const Resume &resume)
{
    m_areKeptDue = replaysAfterSave();
    attach(std::move(client), resume);
    if (std::exchange(m_hasRun, true))
        emit reloaded();
}

void Workspace::serve()
{
    NativeRunner *native = nativeRunner();
    if (!native || native->server() || m_host.isClosing())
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
    if (m_play.status() == PlaySession::Status::Live)
        m_watch.setServer(native->server(), m_play.identity());
}

} // namespace es
