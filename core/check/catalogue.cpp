#include "catalogue.h"

#include "core/base/text.h"
#include "playchecks.h"

namespace es {

QStringList levelNames()
{
    return {"static", "runtime", "semantic"};
}

std::span<const CheckInfo> allChecks()
{
    using enum CheckLevel;
    static constexpr auto checks = std::to_array<CheckInfo>({
        {Check::Manifest, "static.manifest", Static, "The manifest is valid"},
        {Check::Pyproject, "static.pyproject", Static, "pyproject.toml is valid"},
        {Check::Lock, "static.dependency_pinning", Static, "A lock file pins the dependencies"},
        {Check::Syntax, "static.python_syntax", Static, "Every Python file parses"},
        {Check::EntryPoints, "static.entry_points", Static, "The entry points exist"},
        {Check::Dockerfile, "static.dockerfile", Static, "The Dockerfile can build and serve"},
        {Check::Ports, "static.ports", Static, "The ports agree"},
        {Check::Readme, "static.readme", Static, "The README's front matter suits a Space"},
        {Check::Secrets, "static.secrets", Static, "No file gives a secret away"},
        {Check::Level, "static.level", Static, "The level is valid, and its goal in reach"},
        {Check::Tasks, "static.tasks", Static, "The browser's settings are valid, and each task can be set"},
        {Check::Deployment, "multi_mode_deployment_readiness", Static,
         "The ways of deploying that suit it will work"},

        {Check::Startup, "runtime.startup", Runtime, "It starts"},
        {Check::OpenApi, "openapi_version_available", Runtime, "/openapi.json has a version"},
        {Check::Health, "health_endpoint", Runtime, "/health says healthy"},
        {Check::Metadata, "metadata_endpoint", Runtime, "/metadata has a name and a description"},
        {Check::SchemaRoute, "schema_endpoint", Runtime, "/schema has the three schemas"},
        {Check::Mcp, "mcp_endpoint", Runtime, "/mcp speaks JSON-RPC"},
        {Check::ModeRoutes, "mode_endpoint_consistency", Runtime, "The routes fit the server's mode"},
        {Check::HttpRoutes, "runtime.http_routes", Runtime, "/reset, /step and /state answer"},
        {Check::WebSocket, "runtime.websocket", Runtime, "OpenEnv's clients can connect"},
        {Check::Step, "runtime.step", Runtime, "It resets and steps"},
        {Check::ReplySchema, "runtime.observation_schema", Runtime, "Replies fit their schemas"},
        {Check::Reward, "runtime.reward_well_formed", Runtime, "Each step has a finite reward in range"},
        {Check::BadAction, "runtime.bad_action", Runtime, "A bad action is refused, and the session lives"},
        {Check::StateContract, "runtime.state_contract", Runtime, "The step count advances and resets",
         checkStateContract},
        {Check::ToolList, "runtime.tool_declaration_accuracy", Runtime, "The tools are listed as declared"},
        {Check::ToolNames, "runtime.tool_names", Runtime, "No tool has a reserved name"},
        {Check::ToolCalls, "runtime.tool_calls", Runtime, "Each tool can be called", checkToolCalls},
        {Check::TypedClient, "runtime.typed_client", Runtime, "The typed client plays, and drops no field"},
        {Check::Kept, "runtime.kept_episodes", Runtime, "The kept episodes replay"},
        {Check::Network, "runtime.network_policy", Runtime, "The declared network policy holds"},

        {Check::Exceptions, "semantic.exceptions", Semantic, "No allowed action throws"},
        {Check::Hangs, "semantic.hangs", Semantic, "No allowed action hangs"},
        {Check::SeedControl, "runtime.seed_control", Semantic, "The same seed gives the same reset"},
        {Check::Determinism, "runtime.episode_determinism", Semantic, "The same actions give the same steps"},
        {Check::ProcessDeterminism, "semantic.process_determinism", Semantic,
         "Another process plays the same"},
        {Check::EpisodeIsolation, "runtime.episode_isolation", Semantic, "A reset leaves nothing behind"},
        {Check::SessionIsolation, "semantic.session_isolation", Semantic,
         "Sessions do not affect each other"},
        {Check::RewardVaries, "semantic.reward_varies", Semantic, "The reward varies"},
        {Check::EpisodeEnds, "semantic.episode_ends", Semantic, "Episodes end"},
        {Check::DoneStays, "semantic.done_stays", Semantic, "An episode that is done stays done"},
        {Check::RewardLoop, "semantic.reward_loop", Semantic, "No short cycle earns without end"},
        {Check::MetadataDelivered, "semantic.metadata_delivered", Semantic, "Metadata reaches clients"},
        {Check::StateSchema, "semantic.state_schema", Semantic, "/schema has every field of the state"},
        {Check::ToolStep, "semantic.tool_step", Semantic, "Its step runs for tool calls over the socket",
         checkToolStep},
        {Check::FloorGap, "semantic.floor_gap", Semantic, "Doing nothing scores below a solution"},
        {Check::Leakage, "semantic.no_solution_leakage", Semantic, "Secret fields stay hidden until the end"},
        {Check::ObservationGrowth, "semantic.observation_growth", Semantic,
         "Observations do not keep growing"},
        {Check::TimeGrowth, "semantic.step_time_growth", Semantic, "Steps do not keep slowing"},
        {Check::MemoryGrowth, "semantic.memory_growth", Semantic, "Memory does not keep growing"},
        {Check::Sessions, "semantic.concurrent_sessions", Semantic, "It takes more than one session"},
    });
    return checks;
}

const CheckInfo &infoOf(Check check)
{
    return *std::ranges::find(allChecks(), check, &CheckInfo::check);
}

std::optional<Check> checkNamed(const QString &id)
{
    for (const CheckInfo &info : allChecks()) {
        if (id.trimmed().toLower() == info.id)
            return info.check;
    }
    return std::nullopt;
}

QString hintForCheckId(const QString &id)
{
    QStringList ids;
    for (const CheckInfo &info : allChecks())
        ids.append(info.id);
    const QString meant =
        id.size() > 3 ? ids.filter(id, Qt::CaseInsensitive).value(0, closestWord(id, ids)) : QString();
    return meant.isEmpty() ? QString("\"envctl validate -v\" prints the id of every check.")
                           : compose("Did you mean %1?", meant);
}

} // namespace es
