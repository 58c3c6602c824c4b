#pragma once

#include <QStringList>

#include <optional>
#include <span>
#include <variant>

namespace es {

class ClientCheck;
struct Evidence;
struct StaticInput;
struct Repeater;

/// Each includes those before it.
enum class CheckLevel { Static, Runtime, Semantic };

/// By CheckLevel: "static", "runtime", "semantic".
QStringList levelNames();
QString levelName(CheckLevel level);

enum class Check {
#ifndef Q_MOC_RUN // moc needs no values, and an include inside an enum can trip it.
#define ES_CHECK(name, ...) name,
#include "checks.def"
#undef ES_CHECK
#endif
};

/// When a check runs, in order. A stage may use whatever the stages before it have played.
enum class CheckStage {
    Files,
    Start,
    Connect,
    Routes,
    ToolList,
    FirstSteps,
    HttpSteps,
    TestEpisodes,
    BadActions,
    SecondSession,
    Growth,
    Replays,
    Review,
    Probes,
    Isolation,
    Incentives,
    Client,
    SecondProcess,
};

/// What a target must be or have for a check to apply. A check that does not apply is not in the report.
enum class CheckNeed {
    Nothing = 0,
    ProjectFolder = 1 << 0,
    PythonProject = 1 << 1,
    BrowserProject = 1 << 2,
    PythonFiles = 1 << 3,
    GridLevel = 1 << 4,
    NetworkPolicy = 1 << 5,
    /// A Python project, or a remote target, whose language cannot be seen.
    MaybePython = 1 << 6,
    /// As opposed to a plain HTTP server.
    OpenEnvServer = 1 << 7,
    Tools = 1 << 8,
};
using CheckNeeds = QFlags<CheckNeed>;

/// It must pass, fail or skip its checks, which otherwise read as if time had run out. The stage decides
/// which of these it is.
using CheckFunction = std::variant<void (*)(const StaticInput &), void (*)(Evidence &), void (*)(Repeater &),
                                   void (*)(ClientCheck &)>;

struct CheckInfo
{
    Check check;
    /// OpenEnv's, where it has this check. Its prefix is then OpenEnv's level, which may not be ours.
    const char *id;
    CheckLevel level;
    /// What holds when it passes.
    const char *title;
    CheckStage stage;
    CheckFunction function;
    CheckNeeds needs;
};

std::span<const CheckInfo> allChecks();
const CheckInfo &infoOf(Check check);
/// In any letter case.
std::optional<Check> checkNamed(const QString &id);
/// For an id that names none.
QString hintForCheckId(const QString &id);

} // namespace es

Q_DECLARE_OPERATORS_FOR_FLAGS(es::CheckNeeds)
