#include "projecthost.h"

#include "core/base/background.h"
#include "core/base/text.h"
#include "core/runner/privatecopy.h"
#include "core/runner/projectrunner.h"

namespace es {

ProjectHost::ProjectHost(ProjectChoices &choices, RunLog &log, ProblemList &problems)
    : m_choices(choices), m_log(log), m_problems(problems)
{
    connect(&m_stopping, &StoppingTargets::emptied, this, [this] {
        emit closed();
        proceed();
    });
}

void ProjectHost::runFirst(const Command &command, const QString &activity)
{
    m_log.append("$ " + command.line());
    m_preparation.reset(new ChildProcess(command, this, ChildProcess::Lifetime::WholeGroup));
    connect(m_preparation.get(), &ChildProcess::lineRead, &m_log, &RunLog::append);
    connect(m_preparation.get(), &ChildProcess::finished, this, [this] {
        m_preparation.reset();
        emit prepared();
        proceed();
    });
    setActivity(activity);
}

void ProjectHost::start(Start start)
{
    if (m_project != std::pair(start.project.folder, start.project.kind))
        m_stopping.add(std::move(m_running));
    if (m_due)
        start.changedFiles += m_due->changedFiles;
    m_due = std::move(start);
    if (!m_preparation)
        setActivity("Starting");
    proceed();
}

void ProjectHost::stop()
{
    m_due.reset();
    m_variables.clear();
    m_undecided.clear();
    m_copy.reset();
    m_preparation.reset();
    m_stopping.add(std::move(m_running));
    setActivity({});
}

void ProjectHost::discardCache(const Project &project)
{
    stop();
    runFirst({"rm", {"-rf", ProjectRunner::cacheFolderOf(project)}}, "Removing what was cached");
}

void ProjectHost::proceed()
{
    if (!m_due || m_preparation || isClosing())
        return;
    m_choices.readSecrets(m_due->project.folder,
                          [this, folder = m_due->project.folder](const Variables &secrets) {
                              if (m_due && m_due->project.folder == folder && !m_preparation && !isClosing())
                                  launch(*std::exchange(m_due, std::nullopt), secrets);
                          });
}

void ProjectHost::launch(const Start &start, const Variables &secrets)
{
    const QString &folder = start.project.folder;
    m_variables = m_choices.variables(folder);
    for (auto secret = secrets.begin(); secret != secrets.end(); ++secret) {
        if (secret->isEmpty()) {
            m_problems.add(
                {{{ErrorCode::NotFound, compose("The secret %1 has no value in this run.", secret.key()),
                   "Enter it in the run settings."},
                  {},
                  true}});
            continue;
        }
        m_variables.insert(secret.key(), *secret);
        start.secrets->set(secret.key(), secret->toStdString());
    }
    RunOptions options{.python = pythonFor(folder),
                       .variables = m_variables,
                       .server = {.port = start.port},
                       .takesAnyPort = start.takesAnyPort,
                       .expectsRestarts = true,
                       .keepsAllOutput = false,
                       .audience = RunOptions::Audience::Watched};
    const Result<RunSetup> setup =
        setUpRun(Target::ofProject(folder), RunPurpose::PlayingByHand, options, *start.secrets);
    if (!setup) {
        stop();
        return emit failed(setup.error());
    }
    m_undecided = setup->undecided;
    emit needsChanged();
    for (const QString &note : m_running ? QStringList() : setup->notes)
        m_log.append(note);
    if (start.usesPrivateCopy && !m_copy) {
        m_copy = std::make_shared<PrivateCopy>(folder);
        m_log.append("— A program chooses actions, so the project runs on a private copy from here on —");
    }
    if (m_copy)
        m_copy->outdate();
    options.copy = m_copy;
    if (!m_running)
        createTarget(start);
    m_running->configure(options, start.connection);
    m_running->start(start.changedFiles);
}

void ProjectHost::createTarget(const Start &start)
{
    m_project = {start.project.folder, start.project.kind};
    m_running.reset(new RunningTarget({Target::ofProject(start.project.folder), {}, start.connection}, this,
                                      start.secrets));
    const RunningTarget *running = m_running.get();
    connect(running, &RunningTarget::logged, this, [this](const QString &line) { m_log.append(line); });
    connect(running, &RunningTarget::problemFound, this,
            [this](const Problem &problem) { m_problems.add({problem}); });
    connect(running, &RunningTarget::progressed, this, &ProjectHost::setActivity);
    connect(running, &RunningTarget::fileUsed, this, &ProjectHost::fileUsed);
    connect(running, &RunningTarget::breakpointPassed, this, &ProjectHost::breakpointPassed);
    connect(running, &RunningTarget::ready, this, [this] {
        m_activity.clear();
        emit ready();
    });
    connect(running, &RunningTarget::failed, this, [this](const Error &error) {
        m_activity.clear();
        emit failed(error);
    });
}

void ProjectHost::noteDecision(const QString &name)
{
    std::erase_if(m_undecided, [&](const SecretNeed &need) { return need.name == name; });
    emit needsChanged();
}

void ProjectHost::logChangedFiles()
{
    if (!m_copy)
        return;
    compute(this, true, std::bind_front(&PrivateCopy::changes, m_copy), [this](const FileChanges &changes) {
        if (std::exchange(m_loggedChanges, changes.summary()) != changes.summary() && !changes.isEmpty())
            m_log.append(changes.summary());
    });
}

void ProjectHost::setActivity(const QString &activity)
{
    if (std::exchange(m_activity, activity) != activity)
        emit progressed();
}

} // namespace es
