#include "report.h"

#include "core/base/text.h"

namespace es {

QString statusName(CheckResult::Status status)
{
    return QStringList{"failed", "warning", "passed", "skipped", "waiting"}.at(static_cast<int>(status));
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
    for (const CheckResult::Status status : {Failed, Warned, Passed, Skipped}) {
        if (const int many = count(status); many > 0)
            parts.append(status == Warned ? counted(many, "warning")
                                          : compose("%1 %2", many, statusName(status)));
    }
    const qint64 cutShort = std::ranges::count(results, true, &CheckResult::isCutShort);
    return parts.join(", ")
           + (cutShort > 0 ? compose("; the time ran out before %1", counted(cutShort, "check")) : QString());
}

const CheckResult *CheckReport::resultOf(Check check) const
{
    const auto found = std::ranges::find(results, check, &CheckResult::check);
    return found == results.end() ? nullptr : &*found;
}

} // namespace es
