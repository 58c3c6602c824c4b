#pragma once

#include "field.h"

#include "core/base/job.h"
#include "core/episode/testepisode.h"
#include "core/runner/runningtarget.h"

/// envctl test: replays a project's test episodes.

namespace es {

struct TestRequest : TargetSpec
{
    static constexpr const char *verb = "test";
    /// Saves what each episode gives now as its baseline.
    bool accepts = false;
    bool usesPrivateCopy = false;
    /// Rules that apply in addition to the manifest's.
    IgnoreRules ignored = {};
};

Fields fieldsOf(TestRequest &request);

/// The job succeeds if the episodes could be played, whether or not they pass.
class TestJob : public Job
{
    Q_OBJECT

public:
    explicit TestJob(TestRequest request, QObject *parent = nullptr);

    const RunningTarget &target() const { return m_target; }
    bool hasPassed() const { return m_hasPassed; }

signals:
    /// If `isAccepted`, the result's outcome says whether the new baseline was saved.
    void replayed(const es::TestResult &result, bool isAccepted);

private:
    Task<> run() override;
    Task<> replayAll(std::vector<TestEpisode> tests);

    const TestRequest m_request;
    RunningTarget m_target{m_request, this};
    bool m_hasPassed = true;
};

} // namespace es
