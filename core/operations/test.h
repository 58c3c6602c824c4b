#pragma once

#include "field.h"

#include "core/base/job.h"
#include "core/episode/testepisode.h"
#include "core/runner/runningtarget.h"

/// envctl test: replays a project's test episodes.

namespace es {

struct TestRequest : TargetSpec
{
    /// Saves what each episode gives now as its baseline.
    bool accepts = false;
    /// Besides what the manifest ignores.
    IgnoreRules ignored = {};
};

Fields fieldsOf(TestRequest &request);
Command commandFor(TestRequest request);

/// Succeeds whatever the episodes give, if they could be played.
class TestJob : public Job
{
    Q_OBJECT

public:
    explicit TestJob(TestRequest request, QObject *parent = nullptr);

    const RunningTarget &target() const { return m_target; }
    bool hasPassed() const { return m_hasPassed; }

signals:
    /// The outcome of an episode that `isAccepted` is that of saving it.
    void replayed(const es::TestResult &result, bool isAccepted);

private:
    Task<> run() override;
    Task<> replayAll(std::vector<TestEpisode> tests);

    const TestRequest m_request;
    RunningTarget m_target{m_request, this};
    bool m_hasPassed = true;
};

} // namespace es
