#pragma once

#include <QStringList>

#include <optional>
#include <span>
#include <variant>

namespace es {

class ClientCheck;
struct Audit;
struct Evidence;
struct StaticInput;
struct Repeater;

/// Each level includes the levels before it.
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
    TaskList,
    HttpSteps,
    TestEpisodes,
    BadActions,
    SecondSession,
    Growth,
    Replays,
    Review,
    Probes,
    Audit,
    Isolation,
    Incentives,
    Client,
    SecondProcess,
};

/// What a check is about. Reports group by it, and an audit has only the last two.
enum class CheckArea { Files, Protocol, Behaviour, Rewards, Tasks };

/// "Project files".
QString areaTitle(CheckArea area);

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

/// The function must pass, fail or skip its checks, or they are reported as if time had run out. The check's
/// stage decides which signature it has.
using CheckFunction = std::variant<void (*)(const StaticInput &), void (*)(Evidence &), void (*)(Repeater &),
                                   void (*)(ClientCheck &), void (*)(Audit &)>;

struct CheckInfo
{
    Check check;
    /// OpenEnv's id, if it has this check. The prefix is then OpenEnv's level, which may differ from ours.
    const char *id;
    CheckLevel level;
    /// States what is true when the check passes.
    const char *title;
    CheckStage stage;
    CheckFunction function;
    CheckNeeds needs;
    CheckArea area;
};

std::span<const CheckInfo> allChecks();
const CheckInfo &infoOf(Check check);
/// Ignores letter case.
std::optional<Check> checkNamed(const QString &id);
/// The hint for an unknown check id.
QString hintForCheckId(const QString &id);

} // namespace es

Q_DECLARE_OPERATORS_FOR_FLAGS(es::CheckNeeds)
