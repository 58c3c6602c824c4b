#pragma once

#include "outcome.h"
#include "runheader.h"

namespace es {

/// Reads from an episode's turns what its rewards do not tell: whether it was won and, on a grid, which cells
/// it visited. One tracker follows one episode after another.
class EpisodeTracker
{
public:
    /// Creates the tracker that suits the run's environment.
    static std::unique_ptr<EpisodeTracker> create(const RunHeader &header);
    virtual ~EpisodeTracker() = default;

    /// Called after the reset and after each step. `state` is null if it was not read.
    virtual void observe(const Json &result, const Json &state, Outcome &outcome);
    /// `state` is the last one, or null.
    virtual void finish(const Json &state, Outcome &outcome);
};

} // namespace es
