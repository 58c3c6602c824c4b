#pragma once

#include "evalrequest.h"
#include "probe.h"
#include "speedround.h"

#include "core/base/job.h"
#include "core/server/socketthreads.h"

namespace es {

/// Measures steps a second and latency, as a trainer meets them: over a socket, also for a built-in.
class SpeedJob : public Job
{
    Q_OBJECT

public:
    /// There is a round of `time` for each number in `sessions`.
    SpeedJob(EvalRequest request, QList<int> sessions, std::chrono::milliseconds time,
             QObject *parent = nullptr);

    const std::vector<SpeedFigures> &rounds() const { return m_rounds; }

signals:
    void roundEnded();

protected:
    void run() override;
    void interrupt() override;

private:
    void probe();
    void prepare(const Probe::Findings &found);
    void startRound();
    void stopWith(const Result<> &outcome);

    EvalRequest m_request;
    QList<int> m_sessions;
    const std::chrono::milliseconds m_time;
    std::vector<SpeedFigures> m_rounds;
    std::optional<Result<>> m_ending;
    Owned<Runner> m_runner;
    Owned<Probe> m_probe;
    std::optional<SpeedRound::Setup> m_setup;
    Mailbox m_mailbox{this};
    /// The rounds run here, where a thousand sockets cost no more than one.
    std::optional<LoopThread> m_thread;
};

} // namespace es
