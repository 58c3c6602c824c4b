#include "checkrows.h"

#include "core/base/text.h"
#include "core/check/reportformats.h"

namespace es {
namespace {

using Status = CheckResult::Status;

CheckRow rowOf(const CheckResult &result)
{
    return {.kind = CheckRow::Kind::Check,
            .key = result.info().id,
            .title = result.info().title,
            .result = {result.check, result.status, result.note}};
}

std::vector<CheckRow> problemRows(const CheckReport &report)
{
    std::vector<CheckRow> rows;
    std::map<CheckArea, Status> worstOfArea;
    for (const CheckResult &result : report.results) {
        int number = 0;
        for (const Finding &finding : result.findings) {
            CheckRow &row = rows.emplace_back(rowOf(result));
            row.key += compose(" %1", ++number);
            row.finding = finding;
            row.place = shortPlace(report, finding);
            row.title = finding.title.isEmpty() ? finding.error.message : finding.title;
            row.detail = finding.extent.isEmpty() ? row.place
                                                  : finding.extent.front().toUpper() + finding.extent.mid(1);
            Status &worst = worstOfArea.try_emplace(result.info().area, result.status).first->second;
            worst = std::min(worst, result.status);
        }
    }
    std::ranges::stable_sort(rows, {}, [&](const CheckRow &row) {
        const CheckArea area = row.result.info().area;
        return std::tuple(worstOfArea[area], area, row.status());
    });
    return rows;
}

} // namespace

CheckResult::Status CheckRow::status() const
{
    return finding ? result.statusOf(*finding) : result.status;
}

std::vector<CheckRow> checkRowsOf(const CheckReport &report, const QSet<QString> &unfolded)
{
    std::vector<CheckRow> rows;
    const auto addUnder = [&](const QString &heading, CheckRow row) {
        if (std::ranges::count(rows, heading, &CheckRow::key) == 0)
            rows.push_back({CheckRow::Kind::Heading, heading, heading});
        rows.push_back(std::move(row));
    };
    const auto addGroup = [&](const QString &heading, const CheckRow &group,
                              const std::vector<CheckRow> &members) {
        addUnder(heading, group);
        for (CheckRow member : unfolded.contains(group.key) ? members : std::vector<CheckRow>()) {
            member.isInGroup = true;
            rows.push_back(std::move(member));
        }
    };
    for (const CheckRow &row : problemRows(report))
        addUnder(areaTitle(row.result.info().area), row);

    QMap<QString, std::vector<CheckRow>> skipped;
    QMap<CheckArea, std::vector<CheckRow>> passed;
    std::vector<CheckRow> waiting;
    for (const CheckResult &result : report.results) {
        if (result.status == Status::Skipped)
            skipped[result.note].push_back(rowOf(result));
        else if (result.status == Status::Passed)
            passed[result.info().area].push_back(rowOf(result));
        else if (result.status == Status::Waiting)
            waiting.push_back(rowOf(result));
    }
    for (const auto &[reason, members] : skipped.asKeyValueRange()) {
        if (members.size() > 2) {
            addGroup("Not tested",
                     {CheckRow::Kind::Group, reason, counted(std::ssize(members), "check"), reason}, members);
            continue;
        }
        for (CheckRow &member : members) {
            member.detail = reason;
            addUnder("Not tested", member);
        }
    }
    for (const auto &[area, members] : passed.asKeyValueRange())
        addGroup("Passed",
                 {CheckRow::Kind::Group, "passed " + areaTitle(area),
                  compose("%1 · %2", areaTitle(area), members.size())},
                 members);
    if (!waiting.empty())
        addGroup("Waiting", {CheckRow::Kind::Group, "waiting", counted(std::ssize(waiting), "check")},
                 waiting);
    return rows;
}

} // namespace es
