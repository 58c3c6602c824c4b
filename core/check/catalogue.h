#pragma once

#include <QStringList>

#include <optional>
#include <span>
#include <variant>

namespace es {

class Ledger;
struct Evidence;
struct Project;
struct Survey;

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

/// Is called for every project, even if its check is not wanted, and drops one that does not apply.
using FileJudge = void(Ledger &, const Project &, const Survey &);
/// Is called if its check is wanted, after the episodes have been played.
using PlayJudge = void(Evidence &);

struct CheckInfo
{
    Check check;
    /// OpenEnv's, where it has this check. Its prefix is then OpenEnv's level, which may not be ours.
    const char *id;
    CheckLevel level;
    /// What holds when it passes.
    const char *title;
    /// Must pass, fail or skip the check, which otherwise reads as if time had run out.
    std::variant<std::monostate, FileJudge *, PlayJudge *> judge;
};

std::span<const CheckInfo> allChecks();
const CheckInfo &infoOf(Check check);
/// In any letter case.
std::optional<Check> checkNamed(const QString &id);
/// For an id that names none.
QString hintForCheckId(const QString &id);

} // namespace es
