#pragma once

#include "field.h"

#include "core/base/job.h"
#include "core/episode/replay.h"
#include "core/runner/runningtarget.h"

/// envctl replay: plays an episode again, and names the first difference.

namespace es {

struct ReplayRequest : TargetSpec
{
    static constexpr const char *verb = "replay";
    QString file = {};
    /// Read from `file`.
    SharedEpisode episode = {};
    IgnoreRules ignored = {};
};

Fields fieldsOf(ReplayRequest &request);

/// Fails with ErrorCode::Mismatch if the episode plays differently.
class ReplayJob : public Job
{
public:
    explicit ReplayJob(ReplayRequest request, QObject *parent = nullptr);

    const RunningTarget &target() const { return m_target; }

private:
    Task<> run() override;
    Task<> replay();

    const ReplayRequest m_request;
    RunningTarget m_target{m_request, this};
};

/// Fails if the file has any damage other than a truncated last line.
Result<SharedEpisode> openWholeEpisode(const QString &path);

} // namespace es
