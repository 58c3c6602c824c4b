#pragma once

#include "core/episode/turn.h"

/// Whether an environment says that an episode is won, apart from its rewards.
namespace es {

/// Whether the agent is on a goal, or every target has a box. Nullopt unless the state shows a grid with
/// either.
std::optional<bool> standsOnGoal(const Json &state);

struct SuccessFlag
{
    bool isSet = false;
    /// The flag is named "success" and is set with no reward, so it may only mean that the last action ran.
    bool isDoubtful = false;
};

/// A boolean such as `is_success` or `solved`, in a result's observation, metadata or info.
std::optional<SuccessFlag> successFlagIn(const Json &result);

/// Decides by the goal, then the flag, then the reward (exactly 1 wins, 0 or less loses). Nullopt if unclear.
std::optional<bool> isWon(const Turn &last);

} // namespace es
