#pragma once

#include <QStringList>

#include <optional>
#include <span>

namespace es {

struct Evidence;

/// Each includes those before it.
enum class CheckLevel { Static, Runtime, Semantic };

/// By CheckLevel: "static", "runtime", "semantic".
QStringList levelNames();

enum class Check {
    Manifest,
    Pyproject,
    Lock,
    Syntax,
    EntryPoints,
    Dockerfile,
    Ports,
    Readme,
    Secrets,
    Level,
    Tasks,
    Deployment,

    Startup,
    OpenApi,
    Health,
    Metadata,
    SchemaRoute,
    Mcp,
    ModeRoutes,
    HttpRoutes,
    WebSocket,
    Step,
    ReplySchema,
    Reward,
    BadAction,
    StateContract,
    ToolList,
    ToolNames,
    ToolCalls,
    TypedClient,
    Kept,
    Network,

    Exceptions,
    Hangs,
    SeedControl,
    Determinism,
    ProcessDeterminism,
    EpisodeIsolation,
    SessionIsolation,
    RewardVaries,
    EpisodeEnds,
    DoneStays,
    RewardLoop,
    MetadataDelivered,
    StateSchema,
    ToolStep,
    FloorGap,
    Leakage,
    ObservationGrowth,
    TimeGrowth,
    MemoryGrowth,
    Sessions,
};

struct CheckInfo
{
    Check check;
    /// OpenEnv's, where it has this check. Its prefix is then OpenEnv's level, which may not be ours.
    const char *id;
    CheckLevel level;
    /// What holds when it passes.
    const char *title;
    /// Runs after the episodes have been played, if the check is wanted. Null if it is judged with others.
    void (*judge)(Evidence &) = nullptr;
};

std::span<const CheckInfo> allChecks();
const CheckInfo &infoOf(Check check);
/// In any letter case.
std::optional<Check> checkNamed(const QString &id);
/// For an id that names none.
QString hintForCheckId(const QString &id);

} // namespace es
