#pragma once

#include "policychoice.h"

#include "core/base/background.h"
#include "core/inspect/loglist.h"
#include "core/operations/evaluate.h"

namespace es {

/// Evaluating the open target with Inspect, and the log that is on show.
class InspectModel : public QObject
{
    Q_OBJECT

public:
    /// The choices as they were typed. An empty one uses its default.
    struct Choices
    {
        QString model;
        QString address;
        bool usesOwnTask = false;
        QString task;
        /// The next five members apply to the generated task.
        QString rows;
        QString scorer;
        QString episodes;
        QString seed;
        QString maxSteps;
        /// Any other parameters, one KEY=VALUE a line.
        QString more;
    };

    /// `keys` holds the API keys that the user entered for providers.
    InspectModel(OpenTarget &openTarget, PolicyChoice &keys);

    OpenTarget &openTarget() const { return m_openTarget; }
    const Choices &choices() const { return m_choices; }
    void setChoices(const Choices &choices) { m_choices = choices; }
    /// The envctl command that is equivalent to start().
    Result<Command> command() const;
    /// The file that the user's own task is in. Empty if a package registers it.
    QString ownTaskFile() const;
    /// A suggested path for the generated task. Needs an open target.
    QString suggestedTaskPath() const;
    /// Writes the task with these choices, and makes it the user's own. A failure sets problem().
    bool writeTask(const QString &path);

    /// Leads to asked(), or to a problem().
    void start();
    void approve();
    void openLog(const QString &path);
    void cancel();
    void listLogs();

    bool isBusy() const { return m_readingKey.isRunning() || m_job; }
    QString activity() const;
    /// Null until a task has been run or a log opened.
    const InspectLog *log() const { return m_log ? &*m_log : nullptr; }
    /// Why there is no new log, or why its task failed.
    const std::optional<Error> &problem() const { return m_problem; }
    const std::vector<ListedLog> &earlierLogs() const { return m_earlier; }

signals:
    /// Emitted when the choices change other than through setChoices().
    void choicesChanged();
    void changed();
    void logChanged();
    void logged(const QString &line);
    /// Asks for approval, with `size` saying how many model calls the run makes. It starts after approve().
    void asked(const QString &size);
    /// A run has ended.
    void finished();

private:
    Result<EvalRequest> request() const;
    Result<InspectPlan> plan() const { return request().and_then(&EvalRequest::inspectPlan); }
    QString logFolder() const { return InspectPlan::logFolderIn(m_openTarget.user().dataFolder); }
    QString settingFor(const char *name) const;
    void followTarget();
    void remember();
    void launch(InspectPlan request);
    void follow(InspectJob *job, bool isRun);
    void setProblem(const Error &error);

    OpenTarget &m_openTarget;
    PolicyChoice &m_keys;
    QString m_target;
    Choices m_choices;
    std::optional<InspectPlan> m_proposed;
    Owned<InspectJob> m_job;
    std::optional<InspectLog> m_log;
    std::optional<Error> m_problem;
    std::vector<ListedLog> m_earlier;
    LatestOnly m_listing{this};
    TaskSlot m_readingKey{this};
};

} // namespace es
