#pragma once

#include "core/episode/turn.h"
#include "core/runner/problem.h"

namespace es {

struct Script
{
    Json reset = Json::object();
    std::vector<Json> actions = {};
};

/// Why a turn gave no usable answer.
struct StepFailure
{
    enum class Kind {
        /// The environment rejected the action, which is allowed. The episode continues.
        Refusal,
        Exception,
        Hang,
        /// The server has no room for another session.
        Full,
        /// Nothing can be played, through no fault of the environment's.
        Obstacle,
    };

    bool isFault() const { return kind == Kind::Exception || kind == Kind::Hang; }
    bool isOutOfReach() const { return kind == Kind::Obstacle || kind == Kind::Full; }
    /// Equal for two failures with the same cause.
    QString signature() const;

    Kind kind = Kind::Obstacle;
    Problem problem = {};
    /// What was sent, and for a tool's failure what came back.
    Turn turn = {};
};

/// The result of playing a script.
struct Run
{
    int stepCount() const { return std::max(0, static_cast<int>(turns.size()) - 1); }
    bool hasEnded() const { return !turns.empty() && turns.back().done(); }
    double total() const
    {
        double sum = 0;
        for (const Turn &turn : turns)
            sum += turn.step > 0 ? turn.reward().value_or(0.0) : 0.0;
        return sum;
    }
    /// The reset, and the actions that were taken up to that step.
    Script upTo(qint64 step) const
    {
        Script taken{script.reset};
        for (const Turn &turn : turns) {
            if (turn.step > 0 && turn.step <= step)
                taken.actions.push_back(turn.input);
        }
        return taken;
    }

    /// All that was sent, including actions that were refused.
    Script script = {};
    std::vector<Turn> turns = {};
    /// The failure that ended the run early, if any.
    std::optional<StepFailure> failure = {};
    /// Set only for a test episode that replays unchanged, and is not the record of a fault.
    QString testPath = {};
};

} // namespace es
