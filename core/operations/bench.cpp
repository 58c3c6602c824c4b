#include "bench.h"

#include "evaluate.h"
#include "parameterfields.h"
#include "targetfields.h"

namespace es {

Fields fieldsOf(BenchRequest &request)
{
    using enum ParameterField::Kind;
    const auto readSessions = [&request](const FieldValues &given) -> Result<> {
        if (!given.contains("--sessions"))
            return {};
        request.sessions.clear();
        for (const QString &text : given["--sessions"].join(',').split(',')) {
            ES_ASSIGN_OR_RETURN(const double count, readNumber("--sessions", text, {1, 10'000}, true));
            request.sessions.append(static_cast<int>(count));
        }
        return {};
    };
    const auto writeSessions = [&request] {
        return QStringList(mapped(request.sessions, toQString<int>).join(','));
    };
    return Fields{secretVariablesRule(request.secrets),
                  textField("TARGET", request.targetName,
                            "A built-in, project, URL, docker:IMAGE or hub:OWNER/NAME; . by default"),
                  Field{"--sessions",
                        "Concurrent sessions, with a round for each number",
                        Field::Arity::Many,
                        {},
                        writeSessions}
                      .ofType("N,...")
                      .showingDefault(),
                  rule(readSessions),
                  secondsField("--seconds", request.roundTime, "The length of a round", 0.01)}
           + bindParameters(
               {{"--action", "action", Object, "Take this action at every step; random ones by default"},
                {"--reset", "reset", Object, "Arguments for each reset"},
                {"--seed", "seed", Integer, "The first episode's seed"},
                {"--max-steps", "max_steps", Integer, "Reset after this many steps"}},
               request.parameters)
           + Fields{queryParameterField(request.parameters)} + connectionFields(request)
           + Fields{inPlaceField(request.options), targetRule(request)};
}

Result<RunPlan> BenchRequest::runPlan() const
{
    Json ofRun = parameters;
    ofRun["policy"] = hasMember(parameters, "action") ? "fixed:" + dumpJson(parameters["action"]) : "random";
    ofRun.erase("action");
    // The probe has no need to ask whether seeds repeat in a new session.
    ofRun["reuse_sessions"] = true;
    return RunSettings::fromParameters(ofRun).map(std::bind_front(runPlanFor, std::cref(*this)));
}

} // namespace es
