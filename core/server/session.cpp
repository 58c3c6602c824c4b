#include "session.h"

#include "abicall.h"
#include "lostepisodes.h"
#include "publishedschemas.h"
#include "taskapi.h"

#include <QRandomGenerator>
#include <QUuid>

#include <cmath>

namespace es {

std::string newId()
{
    return QUuid::createUuid().toString(QUuid::WithoutBraces).toStdString();
}

Session::Session(EnvironmentSource source) : m_source(std::move(source)), m_environment(m_source.current()) {}

Session::~Session()
{
    close();
}

void Session::close()
{
    if (m_instance)
        m_environment->abi.destroy(std::exchange(m_instance, nullptr));
    m_latest.reset();
}

Answer<> Session::open()
{
    AbiCall call;
    if (m_instance || m_environment->abi.create(m_environment->abi.data, &m_instance, call.get()))
        return {};
    m_instance = nullptr;
    const std::string name = m_environment->name();
    return refuse("FACTORY_ERROR", "The environment '" + name + "' could not be created: " + call.takeError(),
                  {{"factory_name", name}});
}

Answer<StepResult> Session::reset(Json arguments)
{
    // The published schema is OpenEnv's, which sets no limit.
    static const SchemaDocument seedLimit =
        SchemaDocument::compileOrOpen({{"properties", {{"seed", {{"maximum", UINT64_MAX}}}}}});
    SharedEnvironment latest = m_source.current();
    Violations wrong = validateLeniently(latest->resetArguments.root(), arguments);
    if (wrong.empty())
        wrong = validateLeniently(seedLimit.root(), arguments);
    if (!wrong.empty()) {
        // OpenEnv's clients show only the message, and its server has no wording for this to match.
        std::string message = "Invalid reset arguments: " + describeViolations(wrong).toStdString();
        return refuseInvalid(std::move(wrong), std::move(message));
    }
    if (latest != m_environment) {
        close();
        m_environment = std::move(latest);
    }
    Answer<StepResult> begun = begin(std::move(arguments));
    m_wasReset = m_wasReset || begun.has_value();
    return begun;
}

Answer<StepResult> Session::begin(Json arguments)
{
    if (const Answer<> opened = open(); !opened)
        return tl::unexpected(opened.error());

    AbiCall call(&arguments);
    const Json &seed = member(arguments, "seed");
    const std::uint64_t chosenSeed =
        seed.is_null() ? QRandomGenerator::global()->generate64() : seed.get<std::uint64_t>();
    call.get()->seed = chosenSeed;
    ES_RETURN_IF_FAILED(chooseTask(*m_environment, arguments, chosenSeed));
    if (!m_environment->abi.reset(m_instance, call.get()))
        return refuse("EXECUTION_ERROR", call.takeError());

    const Json &episodeId = member(arguments, "episode_id");
    m_episodeId = episodeId.is_null() ? newId() : stringOf(episodeId);
    m_stepCount = 0;
    arguments["seed"] = chosenSeed;
    return record(call, call.takeOutput(), std::move(arguments));
}

bool Session::continuesLostEpisode(LostEpisodes &lost)
{
    m_hasLostEpisode = m_hasLostEpisode || (m_stepCount == 0 && lost.claim());
    return m_hasLostEpisode;
}

Answer<StepResult> Session::step(Json action)
{
    const bool usesTools = !m_environment->tools.empty();
    if (usesTools && member(action, "type") == "list_tools")
        return listTools(action);
    if (Violations wrong = validateLeniently(m_environment->action.root(), action); !wrong.empty())
        return refuseInvalid(std::move(wrong));
    if (const Answer<> begun = beginIfNeeded(); !begun)
        return tl::unexpected(begun.error());

    if (m_latest->done) {
        m_latest->reward = 0.0;
        return *m_latest;
    }
    if (usesTools)
        return stepTool(action);

    AbiCall call(&action);
    // One observation is mostly as large as the last.
    call.expectOutput(m_latest->observation.size() + m_latest->observation.size() / 16);
    if (!m_environment->abi.step(m_instance, call.get()))
        return refuse("EXECUTION_ERROR", call.takeError());
    ++m_stepCount;
    return record(call, call.takeOutput(), std::move(action));
}

Answer<std::string> Session::state()
{
    if (const Answer<> begun = beginIfNeeded(); !begun)
        return tl::unexpected(begun.error());
    AbiCall call;
    if (!m_environment->abi.state(m_instance, call.get()))
        return refuse("EXECUTION_ERROR", call.takeError());

    JsonWriter out;
    out.beginMap();
    out.key("episode_id").string(m_episodeId);
    out.key("step_count").integer(m_stepCount);
    out.rawMembers(call.takeOutput());
    out.endMap();
    return out.take();
}

Answer<ToolOutcome> Session::callTool(const std::string &name, Json arguments)
{
    const auto &tools = m_environment->tools;
    const auto tool = std::ranges::find(tools, name, &Environment::Tool::name);
    if (tool == tools.end())
        return ToolOutcome{nullptr, "tool_not_found", "Unknown tool: '" + name + '\''};
    if (arguments.is_null())
        arguments = Json::object();
    if (const Violations wrong = validateLeniently(tool->arguments.root(), arguments); !wrong.empty()) {
        return ToolOutcome{nullptr, "invalid_args",
                           "Invalid arguments for '" + name
                               + "': " + describeViolations(wrong).toStdString()};
    }
    if (const Answer<> begun = beginIfNeeded(); !begun)
        return tl::unexpected(begun.error());
    if (m_latest->done)
        return ToolOutcome{nullptr, "execution_error", "The episode is over"};

    AbiCall call(&arguments);
    if (!m_environment->abi.call_tool(m_instance, tool - tools.begin(), call.get()))
        return ToolOutcome{nullptr, "execution_error", call.takeError()};
    ++m_stepCount;
    Result<Json> data = parseJson(std::string_view(call.takeOutput()));
    if (!data)
        return refuse("EXECUTION_ERROR",
                      "The tool's result cannot be sent. " + data.error().message.toStdString());
    ToolOutcome outcome{std::move(*data)};
    Json action = toolCall(name, std::move(arguments));
    ES_RETURN_IF_FAILED(record(call, dumpJson(outcome.observation(name)), std::move(action)));
    return outcome;
}

Answer<> Session::beginIfNeeded()
{
    if (m_latest)
        return {};
    return begin(Json::object()).map([](const StepResult &) {});
}

Answer<StepResult> Session::listTools(const Json &action)
{
    if (Violations wrong = validate(envelopeSchema(Envelope::ListTools), action); !wrong.empty())
        return refuseInvalid(std::move(wrong));
    Json tools = Json::array();
    for (const Environment::Tool &tool : m_environment->tools)
        tools.push_back(
            {{"name", tool.name}, {"description", tool.description}, {"input_schema", tool.inputSchema}});
    StepResult result;
    result.observation = dumpJson({{"tools", std::move(tools)}});
    result.done = m_latest && m_latest->done;
    return result;
}

Answer<StepResult> Session::stepTool(const Json &action)
{
    const std::string name = stringOf(member(action, "tool_name"));
    ES_ASSIGN_OR_RETURN(const ToolOutcome outcome, callTool(name, member(action, "arguments")));
    if (outcome.errorType.empty())
        return *m_latest;
    StepResult failure;
    failure.observation = dumpJson(outcome.observation(name));
    return failure;
}

Answer<StepResult> Session::record(AbiCall &call, std::string observation, Json input)
{
    const es_call &outcome = *call.get();
    const bool isRewardFit = outcome.has_reward && std::isfinite(outcome.reward);
    m_latest = StepResult{std::move(observation), call.takeMetadata(),
                          isRewardFit ? std::optional(outcome.reward) : std::nullopt, outcome.done != 0};
    m_latestInput = std::move(input);
    m_progress.noteTurn(m_stepCount, m_latest->reward.value_or(0.0), m_latest->done);
    if (m_observer && !m_observer(*snapshot()))
        m_observer = nullptr;

    if (isRewardFit || !outcome.has_reward)
        return *m_latest;
    const char *value = std::isnan(outcome.reward) ? "NaN" : outcome.reward > 0 ? "Infinity" : "-Infinity";
    return refuse("EXECUTION_ERROR", std::string("The environment gave a reward of ") + value);
}

std::optional<SessionSnapshot> Session::snapshot()
{
    if (!m_latest)
        return std::nullopt;
    JsonWriter result;
    m_latest->write(result, StepResult::EmptyMetadata::Omit);
    return SessionSnapshot{m_progress.episodes, m_stepCount,   m_progress.total,
                           m_latestInput,       result.take(), state().value_or("")};
}

} // namespace es
