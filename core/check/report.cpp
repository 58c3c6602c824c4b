#include "report.h"

#include "core/base/text.h"

namespace es {

QString statusName(CheckResult::Status status)
{
    return QStringList{"failed", "warning", "note", "passed", "skipped", "waiting"}.at(
        static_cast<int>(status));
}

int CheckReport::count(CheckResult::Status status) const
{
    return static_cast<int>(std::ranges::count(results, status, &CheckResult::status));
}

QStringList CheckReport::idsOf(CheckResult::Status status) const
{
    QStringList ids;
    for (const CheckResult &result : results) {
        if (result.status == status)
            ids.append(result.info().id);
    }
    return ids;
}

bool CheckReport::passes(bool isStrict) const
{
    return count(CheckResult::Status::Failed) == 0 && (!isStrict || count(CheckResult::Status::Warned) == 0);
}

QString CheckReport::summary() const
{
    using enum CheckResult::Status;
    QStringList parts;
    for (const CheckResult::Status status : {Failed, Warned, Noted, Passed, Skipped}) {
        if (const int many = count(status); many > 0)
            parts.append(status == Warned || status == Noted ? counted(many, statusName(status))
                                                             : compose("%1 %2", many, statusName(status)));
    }
    const qint64 cutShort = std::ranges::count(results, true, &CheckResult::isCutShort);
    return parts.join(", ")
           + (cutShort > 0 ? compose("; the time ran out before %1", counted(cutShort, "check")) : QString());
}

bool CheckReport::isGraderUntested() const
{
    // Wrong answers that earn nothing prove little while no answer has earned anything.
    return resultOf(Check::BeatsReference) && audit.references == 0;
}

QString CheckReport::verdict() const
{
    return !passes()            ? "Not ready for training."
           : !passes(true)      ? "Read the warnings before you train."
           : isGraderUntested() ? compose("No fault was found, but the grader was not %1.",
                                          audit.tasks > 0 ? "tested against a right answer" : "tested")
           : isAudit            ? "No fault was found in the rewards and tasks."
           : level != CheckLevel::Semantic
               ? compose("No fault was found up to the %1 level.", levelName(level))
               : "No fault was found.";
}

QString CheckReport::coverage() const
{
    if (audit.tasks == 0)
        return {};
    const QString tasks = audit.allTasks >= audit.tasks
                              ? compose("%1 of %2", audit.tasks, counted(audit.allTasks, "task"))
                              : counted(audit.tasks, "seed");
    const QString answers = (audit.tasks > 1 ? "up to " : "") + counted(audit.wrongAnswers, "wrong answer");
    if (audit.references == 0)
        return compose("Tried %1 with %2 each. No reference is known, so some probes were left out.", tasks,
                       answers);
    const QString probes = audit.wrongAnswers > 0 ? answers : QString("episodes that do not solve it");
    return audit.references == audit.tasks
               ? compose("Tried %1, %2with its reference and %3.", tasks, audit.tasks > 1 ? "each " : "",
                         probes)
               : compose("Only %1 had a reference. Tried %2, the rest with only the probes that need none.",
                         counted(audit.references, "task"), tasks);
}

const CheckResult *CheckReport::resultOf(Check check) const
{
    const auto found = std::ranges::find(results, check, &CheckResult::check);
    return found == results.end() ? nullptr : &*found;
}

} // namespace es
