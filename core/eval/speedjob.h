#pragma once

#include "probe.h"
#include "runplan.h"
#include "speedround.h"

#include "core/base/job.h"
#include "core/runner/runningtarget.h"
#include "core/server/socketthreads.h"

namespace es {

/// Measures steps per second and latency as a trainer sees them: over a socket, even for a built-in.
class SpeedJob : public Job
{
    Q_OBJECT

public:
    /// There is a round of `time` for each number in `sessions`.
    SpeedJob(RunPlan plan, QList<int> sessions, std::chrono::milliseconds time, QObject *parent = nullptr);

    const std::vector<SpeedFigures> &rounds() const { return m_rounds; }

signals:
    void roundEnded();

protected:
    Task<> run() override;

private:
    Task<> measureUntil(std::stop_token stop);
    Task<> measure();
    Task<> runRound(int sessions);

    const RunPlan m_plan;
    QList<int> m_sessions;
    const std::chrono::milliseconds m_time;
    std::vector<SpeedFigures> m_rounds;

    RunningTarget m_target{m_plan, this};
    std::optional<SpeedRound::Setup> m_setup;
    Mailbox m_mailbox{this};
    /// The rounds run on this thread, whose event loop handles a thousand sockets as cheaply as one.
    std::optional<LoopThread> m_thread;
};

} // namespace es
