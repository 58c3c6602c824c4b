#pragma once

#include "runheader.h"

#include "core/client/endpoint.h"
#include "core/episode/secrets.h"
#include "core/shapes/rewardparts.h"

namespace es {

/// Plays episodes one after another on a session, and records enough to show them again. Any callback may run
/// at once, and none runs after the writer is destroyed.
class TrajectoryWriter
{
public:
    virtual ~TrajectoryWriter() = default;

    /// Keeps only actions and notes, for an environment in this process that repeats itself exactly and has
    /// short steps. Ten million steps take some tens of megabytes that way.
    static std::unique_ptr<TrajectoryWriter> ofActions(SharedEnvironment environment);
    /// Writes an episode file for each episode. `header` must outlive the writer.
    static std::unique_ptr<TrajectoryWriter> ofTurns(Endpoint endpoint, const RunHeader &header,
                                                     QString folder, std::shared_ptr<Secrets> secrets);

    virtual void open(const Callback<> &done) = 0;
    virtual void reset(qint64 episode, const Json &arguments, const Callback<> &done) = 0;
    virtual void step(const Json &action, const Json &note, const Callback<> &done) = 0;

    /// The result of the last turn that succeeded.
    virtual const Json &result() const = 0;
    /// Null if the state was not read.
    virtual const Json &state() const = 0;
    virtual std::vector<RewardPart> rewardParts() const { return {}; }
    virtual std::optional<Error> toolBug() const { return {}; }

    /// Ends the episode, and gives the members that its outcome's line needs, as a JSON object's text.
    virtual Result<std::string> finish(bool keepsSession) = 0;
};

} // namespace es
