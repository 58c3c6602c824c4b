#include "agentplay.h"

#include "agentresults.h"

#include "core/base/files.h"
#include "core/base/waiting.h"
#include "core/episode/library.h"
#include "core/runner/privatecopy.h"
#include "core/tasks/tasklisting.h"
#include "core/tasks/taskset.h"

namespace es {

Task<Json> AgentPlay::reset(ShowRequest request)
{
    m_recorder.reset();
    m_client.reset();
    ES_TRY(restart(request));
    m_client = m_target->createClient(this);
    ES_TRY_VALUE(const EpisodeHeader header, m_target->openSession(m_client.get()));
    ES_TRY_VALUE(const Json tools, awaitCallback<Json>(std::bind_front(&EnvClient::listTools, m_client.get(),
                                                                       header.description)));
    m_target->secrets()->learnFields(tools);

    m_query = request.query.is_null() ? Json::object() : request.query;
    Request reset{Request::Kind::Reset, request.reset, m_query};
    if (request.seed || (header.description.takesSeed() && !hasMember(reset.data, "seed")))
        reset.data["seed"] = request.seed.value_or(static_cast<qint64>(newSeed()));
    Json note;
    if (!request.tasks.isEmpty()) {
        TaskSet set(m_target->endpoint(), header.description, manifestTasksOf(request.target));
        ES_TRY_VALUE(const TaskRef task, set.chooseFirst(request.tasks, m_client.get(), &reset));
        note["task"] = task.label();
    }
    const auto episode = std::make_shared<Episode>(header);
    episode->saveWithNextTurn(EpisodeLibrary::newPath(EpisodeLibrary::defaultFolder(), header, "agent"));
    m_recorder =
        Recorder::create(*m_client, m_target->secrets(), [kept = episode] { return SharedEpisode(kept); });
    ES_TRY_VALUE(Json result, play(reset, note));
    result["reset"] = episode->turnWithoutState(0).input;
    if (tools.empty()) {
        result["action_schema"] = member(header.description.schemas, "action");
    } else {
        result["action_schema"] =
            R"({"type": "call_tool", "tool_name": NAME, "arguments": {…}}, with one of the tools)";
        result["tools"] = tools;
    }
    co_return result;
}

Task<Json> AgentPlay::step(Json action)
{
    if (!m_recorder || !m_recorder->episode() || m_recorder->episode()->isDone())
        co_return fail(ErrorCode::Usage, "No episode is under way.", "Call reset first.");
    const Request request{Request::Kind::Step, action, m_query};
    ES_RETURN(play(request, nullptr));
}

Json AgentPlay::takeProblems()
{
    return std::exchange(m_problems, Json::array());
}

Task<> AgentPlay::restart(TargetSpec spec)
{
    // Only a project with code reads its files again at a start.
    if (m_target && (!m_target->canRestart() || m_target->spec().target.text() != spec.target.text()))
        m_stopping.add(std::move(m_target));
    if (!m_target) {
        m_target.reset(new RunningTarget(spec, this));
        connect(m_target.get(), &RunningTarget::problemFound, this,
                [this](const Problem &problem) { m_problems.push_back(problemAsJson(problem)); });
    }
    // A target that is kept knows only the secrets of the reset that created it.
    for (const QString &name : spec.options.secretAnswers.keys(true))
        m_target->secrets()->set(name, spec.options.variables.value(name).toStdString());
    ES_TRY(setUpRun(spec.target, RunPurpose::Sampling, spec.options, *m_target->secrets()));
    if (const std::shared_ptr<PrivateCopy> &earlier = m_target->spec().options.copy) {
        earlier->outdate();
        spec.options.copy = earlier;
    }
    spec.options.expectsRestarts = true;
    m_target->configure(spec.options, spec.connection);
    ES_RETURN(m_target->startAndWait());
}

Task<Json> AgentPlay::play(Request request, Json note)
{
    // A traceback takes a longer way here than the reply does.
    constexpr std::chrono::milliseconds tracebackTime(100);
    ES_AWAIT(const Result<Turn> turn, m_recorder->take(request, note));
    if (!turn || !member(turn->observation(), "error").is_null())
        ES_TRY(sleepFor(tracebackTime));
    if (!turn)
        co_return Failure(turn.error());
    const Episode &episode = *m_recorder->episode();
    Json result{{"step", turn->step}};
    result.update(*turn->result);
    result["return"] = episode.facts(episode.stepCount()).total;
    if (!turn->rubric.is_null())
        result["reward_parts"] = turn->rubric;
    result["episode"] = episode.path().toStdString();
    const Json pointer{{"episode", result["episode"]}, {"step", turn->step}};
    ES_TRY(writeFile(
        EpisodeLibrary::agentNotePath(EpisodeLibrary::defaultFolder(), m_target->spec().target.location),
        jsonText(pointer).toUtf8()));
    co_return result;
}

} // namespace es
