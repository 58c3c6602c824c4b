#pragma once

#include "environmentsource.h"
#include "refusal.h"
#include "stepresult.h"
#include "watchablesession.h"

namespace es {

class AbiCall;
class LostEpisodes;

/// One instance of an environment, and the rules of an episode. Every transport plays through this class.
/// Not thread-safe: see SerialSession.
class Session
{
public:
    explicit Session(EnvironmentSource source);
    ~Session();
    Q_DISABLE_COPY_MOVE(Session)

    /// Creates the instance, which the other calls do on their own when needed.
    Answer<> open();
    /// A failed reset leaves the running episode as it was. If the source's environment has been replaced,
    /// the session switches to the new one here.
    Answer<StepResult> reset(Json arguments);
    Answer<StepResult> step(Json action);
    /// The state as JSON text.
    Answer<std::string> state();
    /// Counts as a step if it reaches the tool.
    Answer<ToolOutcome> callTool(const std::string &name, Json arguments);

    const Environment &environment() const { return *m_environment; }

    /// Whether a client has reset explicitly, as opposed to the implicit reset of a step or state request.
    bool wasReset() const { return m_wasReset; }
    /// Whether a step, before any reset, is taken to be that of a client whose episode was lost.
    bool continuesLostEpisode(LostEpisodes &lost);
    const SessionProgress &progress() const { return m_progress; }
    /// Returns nullopt before the first reset.
    std::optional<SessionSnapshot> snapshot();
    /// `observer` gets each turn from now on, until it returns false.
    void observe(WatchableSession::Observer observer) { m_observer = std::move(observer); }

private:
    void close();
    Answer<StepResult> begin(Json arguments);
    Answer<> beginIfNeeded();
    Answer<StepResult> listTools(const Json &action);
    Answer<StepResult> stepTool(const Json &action);
    /// Stores the call's output as the latest result.
    Answer<StepResult> record(AbiCall &call, std::string observation, Json input);

    EnvironmentSource m_source;
    SharedEnvironment m_environment;
    void *m_instance = nullptr;
    /// Empty before the first reset.
    std::optional<StepResult> m_latest;
    std::string m_episodeId;
    std::int64_t m_stepCount = 0;
    std::atomic_bool m_wasReset = false;
    bool m_hasLostEpisode = false;
    Json m_latestInput;
    SessionProgress m_progress;
    WatchableSession::Observer m_observer;
};

std::string newId();

} // namespace es
