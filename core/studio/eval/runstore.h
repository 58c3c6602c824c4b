#pragma once

#include "core/base/delay.h"
#include "core/eval/runcomparison.h"
#include "core/studio/target/opentarget.h"

namespace es {

/// The stored runs, the one on show, and the one that it is compared with.
class RunStore : public QObject
{
    Q_OBJECT

public:
    enum class Export { Csv, EvalResult, Tasks, SignalTasks };

    struct Entry
    {
        QString folder;
        /// Differs from the captions of the target's other runs, wherever their settings do.
        QString caption = {};
        QString title = {};
        QString target = {};
        QDateTime started = {};
        /// The run's score, or the reason that the run cannot be read.
        QString score = {};
        QString mean = {};
        /// "240 tasks × 8", "100 episodes" or "regrade of 100 episodes".
        QString size = {};
    };

    explicit RunStore(OpenTarget &openTarget);

    QString folder() const { return RunHeader::libraryIn(m_openTarget.user().dataFolder); }

    /// The stored runs, newest first.
    const std::vector<Entry> &entries() const { return m_entries; }
    OpenTarget &openTarget() const { return m_openTarget; }
    /// Lists the runs again in the background.
    void refresh();

    /// Shows the run in `folder`, which may be outside the store. Leads to shownReplaced() or failed().
    void show(const QString &folder);
    void showNone() { setShown(nullptr); }
    /// Shows a run that a job is still adding to. Pass null when the job ends.
    void setLive(const SharedRun &run);
    /// Call this when the live run has gained episodes.
    void noteGrowth();

    /// Null if no run is shown.
    const SharedRun &shown() const { return m_shown; }
    bool isLive() const { return m_shown && m_shown == m_live; }
    const Scores &scores() const { return m_scores; }
    /// The files of the open project that have changed since the shown run was played on it.
    const QStringList &changedFiles() const { return m_changedFiles; }

    /// An empty `folder` stops comparing.
    void compareWith(const QString &folder);
    const SharedRun &baseline() const { return m_baseline; }
    const RunComparison &comparison() const { return m_comparison; }

    /// rename(), setSuccess() and remove() act on the shown run.
    Result<> rename(const QString &name);
    Result<> setSuccess(const SuccessRule &rule);
    /// Moves the run to the library's trash. restore() brings back the last run removed.
    Result<> remove();
    bool canRestore() const { return !m_removed.first.isEmpty(); }
    Result<> restore();

    /// Reads in the background. Failures go to failed().
    void readEpisode(const EvalRun &run, qint64 episode,
                     const std::function<void(const SharedEpisode &)> &done);
    /// Exports a snapshot of the run in the background.
    static void exportRun(const EvalRun &run, Export format, const QString &path, QObject *context,
                          Callback<> done);

signals:
    void listed();
    void targetOpened();
    void shownReplaced();
    /// The scores or the comparison have changed.
    void scored();
    void changedFilesFound();
    void failed(const es::Error &error);

private:
    void load(LatestOnly &loading, const QString &folder, const std::function<void(const SharedRun &)> &done);
    void setShown(const SharedRun &run);
    void score();
    void findChangedFiles();
    /// A change that cannot be saved is taken back.
    Result<> changeHeader(const std::function<void(RunHeader &)> &change);
    Result<> saveHeader();

    OpenTarget &m_openTarget;
    std::vector<Entry> m_entries;
    SharedRun m_live;
    SharedRun m_shown;
    Scores m_scores;
    QStringList m_changedFiles;
    SharedRun m_baseline;
    RunComparison m_comparison;
    /// The original path and the trash path of the last run removed.
    std::pair<QString, QString> m_removed;
    Delay m_scoringDelay{this, &RunStore::score};
    LatestOnly m_listing{this};
    LatestOnly m_showing{this};
    LatestOnly m_comparing{this};
    LatestOnly m_reading{this};
    LatestOnly m_findingChanges{this};
};

} // namespace es
