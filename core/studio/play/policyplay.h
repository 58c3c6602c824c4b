#pragma once

#include "core/base/delay.h"
#include "core/policy/policy.h"
#include "core/studio/eval/policychoice.h"

namespace es {

/// Lets the chosen policy play the live episode. A turn by the user stops the policy, which sees that turn
/// when it plays again. A project with code is first moved to a private copy.
class PolicyPlay : public QObject
{
    Q_OBJECT

public:
    PolicyPlay(OpenTarget &openTarget, PolicyChoice &choice);

    PolicyChoice &choice() const { return m_choice; }

    void step() { start(false); }
    /// Plays to the episode's end, but for no more steps than a run would allow.
    void run() { start(true); }
    /// Stops the policy, and drops any pending answer.
    void takeOver();

    bool canStart() const { return !isBusy() && m_play.canStep() && !m_play.isBusy(); }
    bool isBusy() const { return m_stage != Stage::Idle; }
    /// The policy's latest message while busy, such as a wait before a retry.
    const QString &remark() const { return m_remark; }
    /// Why the policy last stopped by itself. ErrorCode::Cancelled is not a fault.
    const std::optional<Error> &problem() const { return m_problem; }

signals:
    void changed();

private:
    enum class Stage { Idle, Moving, Choosing, Stepping, Pausing };

    void start(bool goesOn);
    /// Without the level, which takes longer to read.
    EnvSpec envSpec() const;
    Task<PreparedPolicy> prepare(PolicySettings settings);
    void choose();
    void showNewTurns();
    void onChosen(const Result<Policy::Choice> &choice);
    void followPlay();
    void rest(const std::optional<Error> &problem = {});
    void forgetPolicy();

    OpenTarget &m_openTarget;
    PlayModel &m_play;
    PolicyChoice &m_choice;
    std::optional<PreparedPolicy> m_prepared;
    Owned<Policy> m_policy;
    /// The episode that the policy has begun, and how many of its turns it has seen.
    SharedEpisode m_episode;
    int m_turnsSeen = 0;

    Stage m_stage = Stage::Idle;
    qint64 m_stepsLeft = 0;
    bool m_goesOn = false;
    bool m_isSending = false;
    Delay m_pause{this, &PolicyPlay::choose};
    QString m_remark;
    std::optional<Error> m_problem;
    TaskSlot m_moving{this};
    /// Waits for the policy to be prepared or to choose an action.
    TaskSlot m_waiting{this};
};

} // namespace es
