#pragma once

#include "opentarget.h"

namespace es {

/// The open project's test episodes. They are replayed after each start, away from the live episode, and
/// those that have changed are listed as problems.
class TestEpisodes : public QObject
{
    Q_OBJECT

public:
    explicit TestEpisodes(OpenTarget &openTarget);

    /// Replaces any run in progress. Does nothing unless the project is running.
    void run();
    /// Fails if no project is open.
    Result<> save(const QString &name, const Episode &episode);
    /// Makes what the episode gives now its baseline.
    Result<> accept(const TestResult &test);

    bool isRunning() const { return m_waiting.isRunning() || m_replayed < m_total; }
    /// The counts of the last run.
    int total() const { return m_total; }
    int passed() const { return m_passed; }

    OpenTarget &openTarget() const { return m_openTarget; }

signals:
    /// total(), passed() or isRunning() may have changed.
    void progressed();
    void accepted(const QString &path);

private:
    void runIfReplaying();
    Task<> replay(std::vector<TestEpisode> tests);
    /// Stops the run in progress, and clears the counts of the last run.
    void stop();

    OpenTarget &m_openTarget;
    int m_total = 0;
    int m_replayed = 0;
    int m_passed = 0;
    TaskSlot m_waiting{this};
    TaskSlot m_replaying{this};
};

} // namespace es
