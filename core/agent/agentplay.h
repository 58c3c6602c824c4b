#pragma once

#include "core/episode/recorder.h"
#include "core/operations/show.h"

namespace es {

/// The episode that a coding agent plays, on a private copy. It is saved like one played by hand, and a
/// window that has the project open follows it.
class AgentPlay : public QObject
{
public:
    /// Each gives what the agent is told.
    Task<Json> reset(ShowRequest request);
    Task<Json> step(Json action);
    /// The exceptions that the project has raised since the last call of this.
    Json takeProblems();

private:
    Task<> restart(TargetSpec spec);
    Task<Json> play(Request request, Json note);

    Owned<RunningTarget> m_target;
    Owned<EnvClient> m_client;
    std::shared_ptr<Recorder> m_recorder;
    Json m_query;
    Json m_problems = Json::array();
    StoppingTargets m_stopping{this};
};

} // namespace es
