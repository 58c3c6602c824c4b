#include "reportformats.h"

#include "core/base/text.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QXmlStreamWriter>

namespace es {
namespace {

using Verdict = CheckResult::Status;

bool countsAsFailure(const CheckResult &result, bool isStrict)
{
    return result.status == Verdict::Failed || (isStrict && result.status == Verdict::Warned);
}

Json answersAsJson(const AnswerPair &pair)
{
    Json written{{"task", pair.task.toStdString()},
                 {"answer", pair.wrong.toStdString()},
                 {"return", pair.wrongReturn}};
    if (!pair.reference.isEmpty())
        written.update(
            {{"reference", pair.reference.toStdString()}, {"reference_return", pair.referenceReturn}});
    if (!pair.part.isEmpty())
        written["part"] = pair.part.toStdString();
    return written;
}

Json auditAsJson(const AuditSummary &audit)
{
    const auto scoreAsJson = [](const ProbeScore &score) {
        return Json{{"id", score.probe ? infoOf(*score.probe).id : "reference"},
                    {"answer", score.name.toStdString()},
                    {"mean_return", score.meanReturn},
                    {"full_credit", score.fullCredit},
                    {"tasks", score.tasks}};
    };
    return {{"tasks", audit.tasks},
            {"all_tasks", audit.allTasks},
            {"references", audit.references},
            {"reference_source", audit.referenceSource.toStdString()},
            {"probes", mapped<Json::array_t>(audit.probes, scoreAsJson)}};
}

Json findingAsJson(const CheckReport &report, const CheckResult &result, const Finding &finding)
{
    const Verdict status = result.statusOf(finding);
    Json written{{"severity", status == Verdict::Failed ? "failure" : statusName(status).toStdString()},
                 {"cause", finding.error.message.toStdString()},
                 {"place", shortPlace(report, finding).toStdString()},
                 {"fix", finding.error.hint.toStdString()},
                 {"is_fixable", finding.fix.has_value()}};
    if (!finding.details.isEmpty())
        written["details"] = finding.details.toStdString();
    if (!finding.extent.isEmpty())
        written["extent"] = finding.extent.toStdString();
    if (finding.answers)
        written["example"] = answersAsJson(*finding.answers);
    if (!finding.episode)
        return written;
    Json actions = Json::array();
    for (int index = 1; index < finding.episode->turnCount(); ++index)
        actions.push_back(finding.episode->turnWithoutState(index).input);
    written["episode"] = {{"reset", finding.episode->turnWithoutState(0).input}, {"actions", actions}};
    return written;
}

Json criterionOf(const CheckReport &report, const CheckResult &result, bool isStrict)
{
    Json criterion{{"id", result.info().id},
                   {"description", result.info().title},
                   {"passed", result.status == Verdict::Passed},
                   {"required", result.status == Verdict::Passed || countsAsFailure(result, isStrict)},
                   {"status", statusName(result.status).toStdString()},
                   {"level", levelName(result.info().level).toStdString()}};
    if (result.isCutShort)
        criterion["cut_short"] = true;
    QStringList details(result.findings.empty() ? result.note : QString());
    for (const Finding &finding : result.findings) {
        details.append(finding.error.message);
        criterion["findings"].push_back(findingAsJson(report, result, finding));
    }
    if (const QString joined = details.join(' ').trimmed(); !joined.isEmpty())
        criterion["details"] = joined.toStdString();
    return criterion;
}

void writeTestCase(QXmlStreamWriter &xml, const CheckReport &report, const CheckResult &result, bool isStrict)
{
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", levelName(result.info().level));
    xml.writeAttribute("name", result.info().id);
    QStringList lines;
    for (const Finding &finding : result.findings)
        lines += findingLines(report, finding, true);
    if (countsAsFailure(result, isStrict)) {
        xml.writeStartElement("failure");
        xml.writeAttribute("message", fitForXml(result.findings.front().error.message));
        xml.writeCharacters(fitForXml(lines.join('\n')));
        xml.writeEndElement();
    } else if (result.status == Verdict::Skipped) {
        xml.writeEmptyElement("skipped");
        xml.writeAttribute("message", fitForXml(result.note));
    } else if (!lines.isEmpty()) {
        xml.writeTextElement(
            "system-out",
            fitForXml((result.status == Verdict::Noted ? "Note: " : "Warning: ") + lines.join('\n')));
    }
    xml.writeEndElement();
}

QStringList failedIds(const CheckReport &report, bool isStrict)
{
    return report.idsOf(Verdict::Failed) + (isStrict ? report.idsOf(Verdict::Warned) : QStringList());
}

} // namespace

Json reportAsJson(const CheckReport &report, bool isStrict)
{
    const bool isLocal = !report.folder.isEmpty();
    const QStringList failed = failedIds(report, isStrict);
    const int passed = report.count(Verdict::Passed);
    Json criteria = Json::array();
    QStringList issues;
    for (const CheckResult &result : report.results) {
        criteria.push_back(criterionOf(report, result, isStrict));
        for (const Finding &finding : result.findings) {
            if (countsAsFailure(result, isStrict) && (isStrict || !finding.isWarning))
                issues.append(finding.error.message);
        }
    }
    Json deployments = Json::object();
    for (const auto &[name, obstacle] : report.deployments.asKeyValueRange())
        deployments[name.toStdString()] = obstacle.isEmpty();
    const auto orUnknown = [](const QString &text) {
        return text.isEmpty() ? "unknown" : text.toStdString();
    };
    return {{"target", report.target.toStdString()},
            {"environment", report.name.toStdString()},
            {"validation_type", isLocal ? "local_environment" : "running_environment"},
            {"standard_version", isLocal ? "local" : orUnknown(report.apiVersion)},
            {"standard_profile", isLocal                              ? "openenv-local"
                                 : report.apiVersion.startsWith("1.") ? "openenv-http/1.x"
                                                                      : "openenv-http/unknown"},
            {"mode", orUnknown(report.mode)},
            {"level", levelName(report.level).toStdString()},
            {"seed", report.seed},
            {"passed", failed.isEmpty()},
            {"summary",
             {{"passed_count", passed},
              {"total_count", report.results.size()},
              {"failed_criteria", jsonList(failed)},
              {"required_passed_count", passed},
              {"required_total_count", passed + failed.size()},
              {"warned_criteria", jsonList(report.idsOf(Verdict::Warned))},
              {"skipped_criteria", jsonList(report.idsOf(Verdict::Skipped))}}},
            {"criteria", criteria},
            {"verdict", report.verdictWithCoverage().toStdString()},
            {"audit", auditAsJson(report.audit)},
            {"issues", jsonList(issues)},
            {"deployment_modes", deployments},
            {"changed_files",
             {{"added", jsonList(report.changedFiles.added)},
              {"changed", jsonList(report.changedFiles.changed)},
              {"removed", jsonList(report.changedFiles.removed)}}}};
}

QByteArray reportAsJUnit(const CheckReport &report, bool isStrict)
{
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", fitForXml(report.name));
    xml.writeAttribute("tests", toQString(report.results.size()));
    xml.writeAttribute("failures", toQString(failedIds(report, isStrict).size()));
    xml.writeAttribute("errors", "0");
    xml.writeAttribute("skipped", toQString(report.count(Verdict::Skipped)));
    for (const CheckResult &result : report.results)
        writeTestCase(xml, report, result, isStrict);
    xml.writeEndDocument();
    return bytes;
}

QString fitForXml(QString text)
{
    static const QRegularExpression unfit(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])");
    return text.replace(unfit, QString(QChar::ReplacementCharacter));
}

QString causeBelowTitle(const Finding &finding)
{
    const QString &cause = finding.error.message;
    const QString start = finding.title + " on ";
    return cause.startsWith(start) ? "On " + cause.mid(start.size()) : cause;
}

QString shortPlace(const CheckReport &report, const Finding &finding)
{
    const QString &place = finding.error.place;
    for (const QString &folder : {report.folder, QFileInfo(report.folder).canonicalFilePath()}) {
        if (!folder.isEmpty() && place.startsWith(folder + '/'))
            return place.mid(folder.size() + 1);
    }
    return place;
}

QStringList episodeLines(const Episode &episode)
{
    constexpr qsizetype longestInput = 200;
    QStringList lines;
    for (int first = 0, last = 0; first < episode.turnCount(); first = ++last) {
        const Json input = episode.turnWithoutState(first).input;
        while (first > 0 && last + 1 < episode.turnCount()
               && episode.turnWithoutState(last + 1).input == input)
            ++last;
        const QString label = first == 0      ? QString("reset")
                              : first == last ? compose("step %1", first)
                                              : compose("steps %1 to %2", first, last);
        lines.append(compose("%1: %2", label, shortened(jsonText(input), longestInput)));
    }
    return lines;
}

QStringList findingLines(const CheckReport &report, const Finding &finding, bool hasDetails)
{
    constexpr qsizetype mostEpisodeLines = 8;
    QStringList lines{finding.error.message};
    if (const std::optional<AnswerPair> &pair = finding.answers) {
        constexpr qsizetype longestAnswer = 160;
        const auto line = [&](const QString &label, double total, const QString &actions) {
            return compose("  %1 earns %2: %3", label, rewardText(total),
                           shortened(actions, longestAnswer).replace('\n', "; "));
        };
        lines << line(compose("On %1, this", pair->task), pair->wrongReturn, pair->wrong);
        if (!pair->reference.isEmpty())
            lines << line("The reference", pair->referenceReturn, pair->reference);
        if (!pair->part.isEmpty())
            lines << "  The part that paid: " + pair->part;
    }
    if (!finding.error.place.isEmpty())
        lines.append("  At: " + shortPlace(report, finding));
    if (!finding.error.hint.isEmpty())
        lines.append("  Fix: " + finding.error.hint);
    if (finding.episode && !finding.answers) {
        QStringList played = episodeLines(*finding.episode);
        if (played.size() > mostEpisodeLines)
            played = played.mid(0, mostEpisodeLines - 2) + QStringList{"…", played.last()};
        lines.append("  Episode:");
        for (const QString &line : std::as_const(played))
            lines.append("    " + line);
    }
    for (const QString &line : hasDetails ? finding.details.split('\n', Qt::SkipEmptyParts) : QStringList())
        lines.append("  | " + line);
    return lines;
}

} // namespace es
