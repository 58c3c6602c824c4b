#pragma once

#include "core/base/childprocess.h"
#include "core/studio/projectchoices.h"
#include "problemlist.h"
#include "runlog.h"

#include "core/runner/runningtarget.h"

namespace es {

/// Keeps the open Python or C++ project running in its own processes, with the user's choices for it. Its
/// output goes to the log and the problem list, with secrets removed.
class ProjectHost : public QObject
{
    Q_OBJECT

public:
    struct Start
    {
        Project project;
        Connection connection;
        /// The project's own secrets are added to this.
        std::shared_ptr<Secrets> secrets;
        quint16 port = 0;
        bool takesAnyPort = true;
        QStringList changedFiles = {};
        bool usesPrivateCopy = false;
    };

    ProjectHost(ProjectChoices &choices, RunLog &log, ProblemList &problems);

    /// Overrides every project's own choice.
    void setPython(const QString &python) { m_python = python; }
    const QString &python() const { return m_python; }
    /// Empty means that a virtual environment is created.
    QString pythonFor(const QString &folder) const
    {
        return m_python.isEmpty() ? m_choices.python(folder) : m_python;
    }
    /// Runs `command` before the next start. A failure is only logged.
    void runFirst(const Command &command, const QString &activity);

    /// Starts or restarts the project. Leads to ready() or failed().
    void start(Start start);
    void stop();
    /// Stops the project. The next start installs its packages or builds its plugin from scratch.
    void discardCache(const Project &project);

    /// Null until the first start has begun, and after stop().
    RunningTarget *running() const { return m_running.get(); }
    bool isStarting() const { return !m_activity.isEmpty(); }
    /// What a start is waiting for.
    const QString &activity() const { return m_activity; }
    /// Whether stopped processes are still exiting, and so may still hold the port.
    bool isClosing() const { return !m_stopping.isEmpty(); }
    /// The user's variables and secrets at the last start.
    const Variables &variables() const { return m_variables; }
    /// Keys that the project may need but was started without, since the user has not decided on them.
    const std::vector<SecretNeed> &undecidedSecrets() const { return m_undecided; }
    void noteDecision(const QString &name);
    /// Logs what the project has changed in its private copy, unless that was already logged.
    void logChangedFiles();

signals:
    void ready();
    void failed(const es::Error &error);
    void fileUsed(const QString &path, bool isWritten);
    void breakpointPassed();
    /// The activity has changed.
    void progressed();
    /// undecidedSecrets() has changed.
    void needsChanged();
    /// The command of runFirst() has ended.
    void prepared();
    void closed();

private:
    void proceed();
    void launch(const Start &start, const Variables &secrets);
    void createTarget(const Start &start);
    void setActivity(const QString &activity);

    ProjectChoices &m_choices;
    RunLog &m_log;
    ProblemList &m_problems;
    QString m_python;
    Owned<RunningTarget> m_running;
    /// The folder and kind of the project that m_running was made for.
    std::pair<QString, Project::Kind> m_project;
    std::optional<Start> m_due;
    Variables m_variables;
    std::vector<SecretNeed> m_undecided;
    std::shared_ptr<PrivateCopy> m_copy;
    QString m_loggedChanges;
    Owned<ChildProcess> m_preparation;
    QString m_activity;
    StoppingTargets m_stopping{this};
};

} // namespace es
