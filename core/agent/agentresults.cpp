#include "agentresults.h"

#include "core/base/text.h"
#include "core/episode/fieldpath.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace es {
namespace {

constexpr qsizetype longestText = 2000;

Json printedJson(const QStringList &output)
{
    return parseJson(output.join('\n')).value_or(Json());
}

/// The command tolerates some failed episodes, but an agent takes `ok` at its word.
Json failedByErrors(Json result)
{
    if (const Json &errors = valueAt(result, "/scores/errors"); errors.is_number() && errors > 0)
        result["ok"] = false;
    return result;
}

Json findingForAgent(const Json &criterion, const Json &finding, const QString &folder)
{
    Error error{ErrorCode::Failed, textOf(member(finding, "cause")), textOf(member(finding, "fix")),
                textOf(member(finding, "place"))};
    if (!error.place.isEmpty() && QFileInfo::exists(folder + '/' + error.place.section(':', 0, 0)))
        error.place.prepend(folder + '/');
    Json written{{"check", member(criterion, "id")}, {"severity", member(finding, "severity")}};
    written.update(problemAsJson({error, textOf(member(finding, "details"))}));
    for (const char *key : {"extent", "example", "episode"}) {
        if (hasMember(finding, key))
            written[key] = finding[key];
    }
    return written;
}

} // namespace

Json compacted(Json value)
{
    constexpr std::size_t mostItems = 200;
    if (const QString text = textOf(value); text.size() > longestText)
        return compose("%1… (%2 more characters)", text.left(longestText), text.size() - longestText)
            .toStdString();
    if (value.is_array() && value.size() > mostItems) {
        const std::size_t rest = value.size() - mostItems;
        value.erase(value.begin() + mostItems, value.end());
        value.push_back(compose("… (%1 more items)", rest).toStdString());
    }
    if (value.is_structured()) {
        for (Json &part : value)
            part = compacted(std::move(part));
    }
    return value;
}

Json problemAsJson(const Problem &problem)
{
    static const QRegularExpression inFile(R"(\A(/.*?)(?::(\d+))?\z)");
    const Error &error = problem.error;
    Json written{{"message", error.message.toStdString()}};
    if (const QRegularExpressionMatch place = inFile.match(error.place); place.hasMatch()) {
        written["file"] = place.captured(1).toStdString();
        if (place.hasCaptured(2))
            written["line"] = place.captured(2).toInt();
    } else if (!error.place.isEmpty()) {
        written["place"] = error.place.toStdString();
    }
    if (!error.hint.isEmpty())
        written["hint"] = error.hint.toStdString();
    // A traceback has its cause at the end.
    if (!problem.details.isEmpty())
        written["traceback"] = problem.details.right(longestText).toStdString();
    return written;
}

Json createdFolder(const QStringList &output)
{
    return output.isEmpty() ? Json() : Json{{"folder", output.first().toStdString()}};
}

Json listedTasks(const QStringList &output)
{
    const auto parsed = [](const QString &line) { return printedJson({line}); };
    return output.isEmpty() ? Json() : Json{{"tasks", mapped<Json::array_t>(output, parsed)}};
}

Json testResults(const QStringList &output)
{
    Json results;
    for (const QString &line : output)
        results[line.section(' ', 0, 0).toStdString()].push_back(printedJson({line.section(' ', 1)}));
    return results;
}

Json checkVerdict(const QStringList &output)
{
    constexpr std::size_t mostFindings = 20;
    const Json report = printedJson(output);
    if (report.is_null())
        return nullptr;
    Json::array_t findings;
    Json notTested = Json::object();
    for (const Json &criterion : itemsOf(member(report, "criteria"))) {
        for (const Json &finding : itemsOf(member(criterion, "findings")))
            findings.push_back(findingForAgent(criterion, finding, textOf(member(report, "target"))));
        if (member(criterion, "status") == "skipped")
            notTested[stringOf(member(criterion, "details"))].push_back(member(criterion, "id"));
    }
    std::ranges::stable_sort(findings, {}, [](const Json &finding) {
        return QStringList{"failure", "warning", "note"}.indexOf(textOf(member(finding, "severity")));
    });
    Json verdict{{"passed", member(report, "passed")}, {"verdict", member(report, "verdict")}};
    if (findings.size() > mostFindings)
        verdict["findings_left_out"] = findings.size() - mostFindings;
    findings.resize(std::min(findings.size(), mostFindings));
    verdict.update({{"findings", findings}, {"not_tested", notTested}});
    return verdict;
}

Json runScores(const QStringList &output)
{
    const Json scores = member(printedJson(output), "scores");
    return scores.is_null() ? Json() : failedByErrors({{"scores", scores}});
}

Json regradeChanges(const QStringList &output)
{
    constexpr std::size_t mostChanges = 20;
    Json report = printedJson(output);
    if (const Json::array_t &changes = itemsOf(member(report, "changes")); changes.size() > mostChanges)
        report["changes"] = Json::array_t(changes.begin(), changes.begin() + mostChanges);
    return failedByErrors(report);
}

Json printedLines(const QStringList &output)
{
    return output.isEmpty() ? Json() : Json{{"output", jsonList(mapped(output, [](const QString &line) {
                                                 return line.simplified();
                                             }))}};
}

} // namespace es
