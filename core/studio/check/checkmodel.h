#pragma once

#include "core/base/delay.h"
#include "core/studio/target/testepisodes.h"

#include "core/check/checkjob.h"

namespace es {

/// Checking the open target: the static level after each save, and the others when asked.
class CheckModel : public QObject
{
    Q_OBJECT

public:
    explicit CheckModel(TestEpisodes &tests);

    OpenTarget &openTarget() const { return m_openTarget; }

    /// A chosen level lasts until another target opens. The default is the highest with no unasked steps.
    CheckLevel level() const;
    void setLevel(CheckLevel level);
    /// An audit is of the rewards and tasks alone, on every task. Choosing a level ends it.
    bool isAudit() const { return m_isAudit; }
    void chooseAudit();
    std::uint64_t seed() const { return m_seed; }
    void setSeed(std::uint64_t seed) { m_seed = seed; }
    /// The envctl command that is equivalent to start().
    Command command() const;

    /// Starts the check, first waiting for a project that is being installed or built.
    void start();
    void cancel();
    /// Runs the static level soon, as a save does.
    void readFilesSoon();
    /// Call this when another job begins whose report will go to adopt().
    void expectReport() { m_isExpectedReportOutdated = false; }
    /// Shows what another job has found in the open project. The results are outdated if the project has
    /// changed since expectReport().
    void adopt(const CheckReport &report);

    bool isBusy() const { return m_starting.isRunning() || m_job; }
    QString activity() const;
    /// Empty unless the check is waiting for answer() on whether to play probes that cost money.
    QString question() const { return m_job ? m_job->question() : QString(); }
    void answer(bool isYes);
    /// The last run, with the static level as it is now.
    const CheckReport &report() const { return m_report; }
    /// report() without the results that a save has outdated.
    CheckReport currentReport() const;
    /// Whether a level above static has been run or requested.
    bool hasRun() const { return m_results != Results::StaticOnly; }
    /// Whether a file has been saved, or a baseline accepted, since the last run.
    bool isOutdated() const { return m_results == Results::Outdated || !m_accepted.isEmpty(); }
    /// Why the last run did not finish.
    const std::optional<Error> &problem() const { return m_problem; }

    /// Saves the finding's episode as a test under a generated name, and returns that name.
    Result<QString> saveAsTest(Check check, const Finding &finding);
    /// Whether the finding is a changed test episode that replayed to its end with the current files.
    bool canAccept(const Finding &finding) const;
    /// Makes the test episode's current result its baseline, and returns the test's name.
    Result<QString> accept(const Finding &finding);

signals:
    void changed();
    void finished();

private:
    enum class Results { StaticOnly, Current, Outdated };

    CheckRequest request(CheckLevel level) const;
    void followTarget();
    void followSave();
    void startJob();
    void readFiles();
    void takeStaticLevel(const CheckReport &read);
    void retireJob();

    TestEpisodes &m_tests;
    OpenTarget &m_openTarget = m_tests.openTarget();
    QString m_target;
    std::optional<CheckLevel> m_level;
    bool m_isAudit = false;
    std::uint64_t m_seed = 0;
    Owned<CheckJob> m_job;
    Owned<CheckJob> m_reading;
    Delay m_readingDelay{this, &CheckModel::readFiles};
    /// For files that the environment does not run from, and that the studio therefore does not watch.
    QFileSystemWatcher m_otherFiles{this};
    CheckReport m_report;
    std::optional<Error> m_problem;
    /// The test episodes whose new baseline has been accepted since the last run.
    QStringList m_accepted;
    Results m_results = Results::StaticOnly;
    bool m_isExpectedReportOutdated = false;
    TaskSlot m_starting{this};
};

} // namespace es
