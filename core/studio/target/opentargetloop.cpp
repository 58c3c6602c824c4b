#include "opentarget.h"

#include "core/base/text.h"
#include "core/check/fix.h"
#include "core/server/server.h"

// The part of OpenTarget that runs what is on this machine, and runs it again after each save.

namespace es {

bool OpenTarget::canConvertToUtf8() const
{
    return m_problem && encodingFixFor(*m_problem);
}

void OpenTarget::convertToUtf8()
{
    const std::optional<Fix> fix = m_problem ? encodingFixFor(*m_problem) : std::nullopt;
    m_conversion.start(applyFix(fix.value_or(Fix())), [this](const Result<> &converted) {
        if (converted)
            return reload();
        setProblem(converted.error());
        announceChanges();
    });
}

void OpenTarget::setTrusted(bool trusted)
{
    m_user.choices.setTrusted(m_target->location, trusted);
    reload();
}

bool OpenTarget::needsTrust() const
{
    return project() && m_project->needsTrust() && !m_user.choices.isTrusted(m_project->folder);
}

bool OpenTarget::replaysAfterSave() const
{
    return !m_project || m_user.choices.replays(*m_project);
}

void OpenTarget::setReplaysAfterSave(bool replays)
{
    m_user.choices.setReplays(m_project->folder, replays);
    emit projectChanged();
}

void OpenTarget::cancelStart()
{
    emit interrupted();
    setProblem(Error{ErrorCode::Cancelled, "The start was cancelled."});
    m_host.stop();
    m_play.abandon(*m_problem);
}

void OpenTarget::startFromScratch()
{
    emit interrupted();
    m_host.discardCache(*m_project);
    reload();
}

Result<> OpenTarget::answerSecrets(const SecretAnswers &answers)
{
    return rememberSecretAnswers(m_target->location, answers).map([&] {
        for (const QString &name : answers.keys())
            m_host.noteDecision(name);
        if (answers.values().contains(true))
            reload();
        else
            emit secretWithheld();
    });
}

Result<> OpenTarget::moveToPrivateCopy()
{
    if (!replaysAfterSave() && m_play.episode()->stepCount() > 0)
        return fail(ErrorCode::Usage,
                    "A policy plays on a private copy of the project, and replay is off, so this episode "
                    "cannot go on there.",
                    "Reset first.");
    m_usesPrivateCopy = true;
    runWithLatestFiles(m_play.lastPlayed(true));
    return {};
}

OpenTarget::Resume OpenTarget::resumeAfterSave() const
{
    return replaysAfterSave() ? m_play.lastPlayed(false) : std::nullopt;
}

void OpenTarget::runWithLatestFiles(const Resume &resume)
{
    const QStringList changedFiles = m_watcher.catchUp();
    runLocal(resume, changedFiles);
    if (!changedFiles.isEmpty())
        emit saved();
}

void OpenTarget::runLocal(const Resume &resume, const QStringList &changedFiles)
{
    m_project = m_target->readProject();
    emit interrupted();
    m_problems.clear();
    setProblem({});
    m_watcher.setEager(m_project ? !m_project->hasCode() : !m_target->levelFile().isEmpty());
    if (project() && m_project->needsTrust() && !needsTrust())
        m_user.choices.setTrusted(m_project->folder, true);
    if (needsTrust()) {
        discardRunning();
        m_play.suspend();
        m_host.stop();
    } else if (m_project && m_project->hasCode()) {
        runCode(resume, changedFiles);
    } else {
        runNative(resume);
    }
    announceChanges();
    emit projectChanged();
}

void OpenTarget::runCode(const Resume &resume, const QStringList &changedFiles)
{
    if (const int clients = server() ? server()->sessionCount() : 0; clients > 0) {
        m_log.append(compose("The restart closes the sessions of %1.", counted(clients, "client")));
        m_closedSessions = clients;
    }
    discardRunning();
    m_play.suspend();
    if (!changedFiles.isEmpty())
        m_log.append(compose("— %1 was saved —", changedFiles.first().section('/', -1)));
    m_resume = resume;
    m_usesPrivateCopy = m_usesPrivateCopy || (resume && resume->needsPrivateCopy);
    m_host.start({*m_project, m_user.connections.to(m_target->text()), secrets(),
                  m_fixedPort.value_or(m_lastPort), !m_fixedPort, changedFiles, m_usesPrivateCopy});
}

void OpenTarget::runNative(const Resume &resume)
{
    m_host.stop();
    Owned<RunningTarget> started(m_running ? nullptr : new RunningTarget(spec(), this, secrets()));
    if (const Result<> loaded = (started ? started : m_running)->load(); !loaded) {
        // A level that was running goes on, so that connected clients are not cut off by a typing mistake.
        m_problems.add({{loaded.error()}});
        setProblem(loaded.error());
        if (!m_running)
            m_play.abandon(loaded.error());
        return;
    }
    if (started)
        m_running = std::move(started);
    goLive(m_running->createClient(&m_play), resume);
    serve();
}

void OpenTarget::discardRunning()
{
    if (const Owned<RunningTarget> discarded = std::move(m_running))
        discarded->stop();
}

void OpenTarget::serve()
{
    if (!m_running || !m_running->environment() || server() || m_host.isClosing())
        return;
    Result<> served = m_running->serve({.port = m_fixedPort.value_or(m_lastPort)});
    if (!served && !m_fixedPort)
        served = m_running->serve({.port = 0});
    if (!served)
        return setProblem(served.error());
    m_lastPort = static_cast<quint16>(url().port());
    connect(server(), &Server::sessionCountChanged, this, &OpenTarget::announceChanges);
    announceChanges();
}

void OpenTarget::goLive(Owned<EnvClient> client, const Resume &resume)
{
    client->setReplyTime(m_user.connections.to(m_target->text()).replyTime);
    m_play.setIgnored(m_project                ? m_project->ignoredAfterEdit()
                      : m_target->isEditable() ? QStringList(levelInState)
                                               : QStringList());
    m_play.attach(std::move(client), {m_target->text(), title()}, secrets(), resume);
    emit wentLive();
    if (const int closed = std::exchange(m_closedSessions, 0); std::exchange(m_hasRun, true))
        emit reloaded(closed);
}

} // namespace es
