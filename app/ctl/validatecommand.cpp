#include "commands.h"
#include "terminal.h"

#include "core/base/files.h"
#include "core/check/reportformats.h"
#include "core/operations/check.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QRegularExpression>

namespace es::cli {
namespace {

struct ValidateFlags
{
    QString jsonFile;
    QString junitFile;
    QString htmlFile;
    QString episodeFolder;
    bool printsJson = false;
    bool isVerbose = false;
    bool isStrict = false;
};

void printProbes(const AuditSummary &audit)
{
    constexpr int nameWidth = 50;
    if (audit.probes.empty())
        return;
    printResult('\n' + QString("Answer").leftJustified(nameWidth) + "Mean return  Full credit");
    for (const ProbeScore &score : audit.probes)
        printResult(score.name.leftJustified(nameWidth)
                    + QString::number(score.meanReturn, 'f', 3).rightJustified(11)
                    + compose("  %1 of %2", score.fullCredit, score.tasks));
    if (!audit.referenceSource.isEmpty())
        printResult("References are from: " + withoutControls(audit.referenceSource));
}

void printReport(const CheckReport &report, const ValidateFlags &flags)
{
    using enum CheckResult::Status;
    const QStringList labels{"FAIL", "WARN", "note", "pass", "skip"};
    // Checks that are skipped for the same reason share a line.
    QMap<QString, QStringList> skipped;
    for (const CheckResult::Status status : {Passed, Skipped, Noted, Warned, Failed}) {
        for (const CheckResult &result : report.results) {
            if (result.status == Skipped && status == Skipped && !flags.isVerbose)
                skipped[result.note].append(result.info().id);
            // A check that has failed is also listed under WARN, with the findings that only warn.
            std::vector<Finding> findings = result.findings;
            std::erase_if(findings, [&](const Finding &each) { return result.statusOf(each) != status; });
            if (findings.empty() && !(result.status == status && flags.isVerbose))
                continue;
            const QString head = compose("%1  %2", labels.at(static_cast<int>(status)), result.info().id);
            const QString summary =
                compose("%1  %2. %3", head.leftJustified(40), result.info().title, result.note);
            printResult(withoutControls(findings.empty() ? summary.trimmed() : '\n' + head));
            for (const Finding &finding : findings) {
                for (const QString &line : findingLines(report, finding, flags.isVerbose))
                    printResult("      " + withoutControls(line).replace('\n', "\n        "));
                if (finding.fix)
                    printResult(compose("        --fix would: %1", withoutControls(finding.fix->title)));
            }
        }
        for (const auto &[reason, ids] : skipped.asKeyValueRange())
            printResult(compose("skip  %1: %2",
                                ids.size() > 3 ? counted(ids.size(), "check") : ids.join(", "),
                                withoutControls(reason)));
        skipped.clear();
    }
    if (flags.isVerbose || report.isAudit)
        printProbes(report.audit);
    if (!report.changedFiles.isEmpty())
        printResult('\n' + withoutControls(report.changedFiles.summary()));
    printResult('\n' + report.verdictWithCoverage());
    printResult(compose("%1: %2", withoutControls(report.name), report.summary()));
}

Result<> writeFiles(const CheckReport &report, const ValidateFlags &flags)
{
    Result<> written;
    if (!flags.jsonFile.isEmpty())
        written = writeFile(absolutePath(flags.jsonFile),
                            jsonText(reportAsJson(report, flags.isStrict), 2).toUtf8() + '\n');
    if (written && !flags.junitFile.isEmpty())
        written = writeFile(absolutePath(flags.junitFile), reportAsJUnit(report, flags.isStrict));
    if (written && !flags.htmlFile.isEmpty())
        written = writeFile(absolutePath(flags.htmlFile), reportAsHtml(report));
    const QDir folder(absolutePath(flags.episodeFolder));
    for (const CheckResult &result :
         flags.episodeFolder.isEmpty() ? std::vector<CheckResult>() : report.results) {
        int number = 0;
        for (const Finding &finding : result.findings) {
            const QString stem = folder.filePath(compose("%1-%2", result.info().id, ++number));
            if (written && finding.episode)
                written = finding.episode->writeCopy(stem + ".jsonl");
            if (written && finding.otherEpisode)
                written = finding.otherEpisode->writeCopy(stem + "-other.jsonl");
        }
    }
    return written;
}

int validate(CheckRequest &request, const ValidateFlags &flags)
{
    if (request.level != CheckLevel::Static)
        askAboutSecrets(request);
    CheckJob job(request);
    if (flags.isVerbose)
        QObject::connect(&job, &Job::logged, [](const QString &line) { printProgress("    " + line); });
    QObject::connect(&job, &Job::progressed, [&job, last = QString(), quiet = QDeadlineTimer()]() mutable {
        // A count of tasks moves several times a second.
        static const QRegularExpression counts(R"(\d+)");
        const bool isSameWork = QString(last).remove(counts) == QString(job.activity()).remove(counts);
        if (job.activity().isEmpty() || last == job.activity() || (isSameWork && !quiet.hasExpired()))
            return;
        last = job.activity();
        quiet.setRemainingTime(5000);
        printProgress(last + "…");
    });
    QObject::connect(&job, &CheckJob::fixing, [](const QString &title, const QString &preview) {
        printProgress(compose("%1:\n%2\n", title, preview));
    });
    if (const Result<> outcome = awaitJob(job); !outcome)
        return report(outcome.error());

    const CheckReport &made = job.report();
    std::ranges::for_each(made.notes, printProgress);
    if (flags.printsJson)
        printResult(jsonText(reportAsJson(made, flags.isStrict), 2));
    else
        printReport(made, flags);
    const Result<> written = writeFiles(made, flags);
    return written && !made.passes(flags.isStrict) ? FailedOperation : exitCodeOf(written);
}

void declareCheck(CLI::App &command, Action &action, bool isAudit, const std::string &example)
{
    const auto request = newRequest<CheckRequest>();
    request->isAudit = isAudit;
    const auto flags = std::make_shared<ValidateFlags>();
    const Fields printing{
        switchField("--json", flags->printsJson, "Print the report as JSON"),
        switchField("-v,--verbose", flags->isVerbose, "List every check, and print tracebacks"),
        switchField("--strict", flags->isStrict, "Count warnings as failures"),
        textField("--output", flags->jsonFile, "Write the JSON report there").ofType("FILE"),
        textField("--junit", flags->junitFile, "Write a JUnit report there").ofType("FILE"),
        textField("--html", flags->htmlFile, "Write the report there as one page").ofType("FILE"),
        textField("--episodes", flags->episodeFolder, "Save the findings' episodes there").ofType("DIR")};
    declareVerb(command, action, fieldsOf(*request) + printing, example,
                [request, flags] { return validate(*request, *flags); });
}

} // namespace

void declareValidate(CLI::App &command, Action &action)
{
    declareCheck(command, action, false, "validate my_game --junit report.xml");
}

void declareAudit(CLI::App &command, Action &action)
{
    declareCheck(command, action, true, "audit my_env --html audit.html");
}

} // namespace es::cli
