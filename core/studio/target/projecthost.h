#pragma once

#include "core/base/childprocess.h"
#include "core/studio/projectchoices.h"
#include "problemlist.h"
#include "runlog.h"

#include "core/runner/runningtarget.h"

namespace es {

/// Keeps the open Python or C++ project running in its own processes, with the user's choices for it, and
/// sends what it says to the log and the problems without the secrets.
class ProjectHost : public QObject
{
    Q_OBJECT

public:
    struct Start
    {
        Project project;
        Connection connection;
        /// Learns the project's own.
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
    /// Empty to have an environment made.
    QString pythonFor(const QString &folder) const
    {
        return m_python.isEmpty() ? m_choices.python(folder) : m_python;
    }
    /// Runs it before the next start. Its failure is only logged.
    void runFirst(const Command &command, const QString &activity);

    /// Or starts again. Leads to ready() or failed().
    void start(Start start);
    void stop();
    /// Stops, and has the project's packages installed or its plugin built anew with the next start.
    void discardCache(const Project &project);

    /// Null until the first start has begun, and after stop().
    RunningTarget *running() const { return m_running.get(); }
    bool isStarting() const { return !m_activity.isEmpty(); }
    /// What a start is waiting for.
    const QString &activity() const { return m_activity; }
    /// Processes that were stopped may still hold the port.
    bool isClosing() const { return !m_stopping.isEmpty(); }
    /// The user's variables and secrets at the last start.
    const Variables &variables() const { return m_variables; }
    /// The keys that it may need and was started without, since the user has not decided on them.
    const std::vector<SecretNeed> &undecidedSecrets() const { return m_undecided; }
    void noteDecision(const QString &name);
    /// Adds to the log what the project has changed in its private copy, if that is news.
    void logChangedFiles();

signals:
    void ready();
    void failed(const es::Error &error);
    void fileUsed(const QString &path, bool isWritten);
    /// The activity has changed.
    void progressed();
    /// undecidedSecrets() is another list.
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
    /// What that was made for.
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
