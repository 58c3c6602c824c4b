#pragma once

#include "core/eval/runcomparison.h"
#include "core/studio/target/opentarget.h"

namespace es {

/// The stored runs, the one on show, and the one that it is compared with.
class RunStore : public QObject
{
    Q_OBJECT

public:
    enum class Export { Csv, EvalResult };

    struct Entry
    {
        QString folder;
        QString caption = {};
        QString title = {};
        QString target = {};
        QDateTime started = {};
        /// Or why it cannot be read.
        QString score = {};
        QString mean = {};
    };

    explicit RunStore(OpenTarget &openTarget);

    QString folder() const { return m_openTarget.user().dataFolder + "/runs"; }

    /// The newest first.
    const std::vector<Entry> &entries() const { return m_entries; }
    /// In the background.
    void refresh();

    /// Any run's folder. Leads to shownReplaced() or failed().
    void show(const QString &folder);
    void showNone() { setShown(nullptr); }
    /// One that a job goes on adding to, until it is set to null. It is put on show.
    void setLive(const SharedRun &run);
    /// The live run has more episodes.
    void noteGrowth();

    /// Null if there is none.
    const SharedRun &shown() const { return m_shown; }
    bool isLive() const { return m_shown && m_shown == m_live; }
    const Scores &scores() const { return m_scores; }

    /// Empty to stop comparing.
    void compareWith(const QString &folder);
    const SharedRun &baseline() const { return m_baseline; }
    const RunComparison &comparison() const { return m_comparison; }

    /// These three are for the run on show.
    Result<> rename(const QString &name);
    Result<> setSuccess(const SuccessRule &rule);
    /// Into the library's trash, from which restore() takes the last one back.
    Result<> remove();
    bool canRestore() const { return !m_removed.first.isEmpty(); }
    Result<> restore();

    /// In the background. Failures go to failed().
    void readEpisode(const EvalRun &run, qint64 episode,
                     const std::function<void(const SharedEpisode &)> &done);
    /// In the background, as it is now.
    static void exportRun(const EvalRun &run, Export format, const QString &path, QObject *context,
                          Callback<> done);

signals:
    void listed();
    void shownReplaced();
    /// The scores or the comparison.
    void scored();
    void failed(const es::Error &error);

private:
    void load(LatestOnly &loading, const QString &folder, const std::function<void(const SharedRun &)> &done);
    void setShown(const SharedRun &run);
    void score();
    /// A change that cannot be saved is taken back.
    Result<> changeHeader(const std::function<void(RunHeader &)> &change);
    Result<> saveHeader();

    OpenTarget &m_openTarget;
    std::vector<Entry> m_entries;
    SharedRun m_live;
    SharedRun m_shown;
    Scores m_scores;
    SharedRun m_baseline;
    RunComparison m_comparison;
    /// Where it was, and where it is.
    std::pair<QString, QString> m_removed;
    QTimer m_scoringDelay{this};
    LatestOnly m_listing{this};
    LatestOnly m_showing{this};
    LatestOnly m_comparing{this};
    LatestOnly m_reading{this};
};

} // namespace es
