#pragma once

#include "environmentsource.h"
#include "refusal.h"
#include "stepresult.h"

namespace es {

class AbiCall;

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
    /// A reset that fails leaves the running episode as it was. If the source's environment has been
    /// replaced, this is where the session changes over.
    Answer<StepResult> reset(Json arguments);
    Answer<StepResult> step(Json action);
    /// The state as JSON text.
    Answer<std::string> state();
    /// Counts as a step if it reaches the tool.
    Answer<ToolOutcome> callTool(const std::string &name, Json arguments);

    const Environment &environment() const { return *m_environment; }

private:
    void close();
    Answer<StepResult> begin(const Json &arguments);
    Answer<> beginIfNeeded();
    Answer<StepResult> listTools(const Json &action);
    Answer<StepResult> stepTool(const Json &action);
    /// Makes what the call produced the latest result.
    Answer<StepResult> record(AbiCall &call, std::string observation);

    EnvironmentSource m_source;
    SharedEnvironment m_environment;
    void *m_instance = nullptr;
    /// Empty before the first reset.
    std::optional<StepResult> m_latest;
    std::string m_episodeId;
    std::int64_t m_stepCount = 0;
};

std::string newId();

} // namespace es
