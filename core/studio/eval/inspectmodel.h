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
    /// As they were typed. Whatever is empty has its default.
    struct Choices
    {
        QString model;
        QString address;
        bool usesOwnTask = false;
        QString task;
        /// These five are for the task that we write.
        QString rows;
        QString scorer;
        QString episodes;
        QString seed;
        QString maxSteps;
        /// Any other parameters, one KEY=VALUE a line.
        QString more;
    };

    /// `keys` has those that were entered for a provider.
    InspectModel(OpenTarget &openTarget, PolicyChoice &keys);

    OpenTarget &openTarget() const { return m_openTarget; }
    const Choices &choices() const { return m_choices; }
    void setChoices(const Choices &choices) { m_choices = choices; }
    /// The envctl command that does the same.
    Result<Command> command() const;
    /// The file that the user's own task is in. Empty if a package registers it.
    QString ownTaskFile() const;
    /// Where the written task might go. Needs a target.
    QString suggestedTaskPath() const;
    /// Writes the task with these choices, and makes it the user's own. Failure is the problem().
    bool writeTask(const QString &path);

    /// Leads to asked(), or to a problem().
    void start();
    void approve();
    void openLog(const QString &path);
    void cancel();
    void listLogs();

    bool isBusy() const { return m_readingKey.isRunning() || m_job; }
    QString activity() const;
    /// Null until one has been run or opened.
    const InspectLog *log() const { return m_log ? &*m_log : nullptr; }
    /// Why there is no new log, or why its task failed.
    const std::optional<Error> &problem() const { return m_problem; }
    const std::vector<ListedLog> &earlierLogs() const { return m_earlier; }

signals:
    /// Other than by setChoices().
    void choicesChanged();
    void changed();
    /// The log() is another.
    void logChanged();
    void logged(const QString &line);
    /// The run would call its model that often. Nothing starts before approve().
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
