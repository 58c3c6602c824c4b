#pragma once

#include "core/episode/turn.h"

/// Whether an environment says that an episode is won, apart from its rewards.
namespace es {

/// Nothing unless the state shows a grid that has a goal.
std::optional<bool> standsOnGoal(const Json &state);

struct SuccessFlag
{
    bool isSet = false;
    /// It is named "success" and set with no reward, so it may only say that the last action ran.
    bool isDoubtful = false;
};

/// A boolean such as `is_success` or `solved`, in a result's observation, metadata or info.
std::optional<SuccessFlag> successFlagIn(const Json &result);

/// By the goal or the flag, or else by a reward of exactly 1, or of 0 or less. Nothing if it cannot be told.
std::optional<bool> isWon(const Turn &last);

} // namespace es
