#include "commands.h"
#include "runoutput.h"
#include "terminal.h"

#include "core/eval/regradereport.h"
#include "core/eval/runreport.h"
#include "core/operations/regrade.h"

#include <QFileInfo>

namespace es::cli {
namespace {

void printRegrade(const EvalRun &original, const EvalRun &regraded, bool printsJson)
{
    constexpr std::size_t mostListed = 20;
    const RegradeReport report = RegradeReport::of(original, regraded);
    const Scores scores = Scores::of(regraded);
    printCautions(cautionsOf(regraded, scores));
    Json changes = Json::array();
    QStringList lines{report.summary()};
    for (const RegradeReport::Change &change : report.changes) {
        const Outcome &outcome = *regraded.find(change.episode);
        const QString part = movedPartText(*original.find(change.episode), outcome);
        changes.push_back({{"episode", change.episode},
                           {"task", regraded.settings().taskOf(change.episode).id.toStdString()},
                           {"before", numberOrNull(change.before)},
                           {"after", numberOrNull(change.after)},
                           {"flipped", change.wasSolved != change.isSolved},
                           {"diverged", outcome.hasDiverged},
                           {"part", part.toStdString()}});
        if (changes.size() <= mostListed)
            lines << withoutControls(compose("  %1: %2 → %3%4%5",
                                             regraded.settings().captionOf(change.episode),
                                             scoreText(change.before), scoreText(change.after),
                                             change.wasSolved == change.isSolved ? ""
                                             : change.isSolved                   ? ", now solved"
                                                                                 : ", no longer solved",
                                             part.isEmpty() ? part : compose(" (%1)", part)));
    }
    if (changes.size() > mostListed)
        lines << compose("  And %1 more, which --json lists.", changes.size() - mostListed);
    if (printsJson)
        return printResult(jsonText({{"episodes", report.episodes},
                                     {"changed", report.changes.size()},
                                     {"flipped", report.nowSolved + report.noLongerSolved},
                                     {"diverged", report.diverged},
                                     {"run", regraded.folder().toStdString()},
                                     {"scores", scores.toJson()},
                                     {"changes", changes}},
                                    2));
    printScores(regraded, scores);
    printResult(lines.join('\n'));
}

Result<> regrade(const RegradeRequest &request, bool printsJson)
{
    ES_ASSIGN_OR_RETURN(RunPlan plan, request.runPlan());
    askAboutSecrets(plan);
    EvalJob job(plan, nullptr);
    ES_RETURN_IF_FAILED(awaitRun(job, [&job] { return &job; }));
    ES_ASSIGN_OR_RETURN(const SharedRun original, EvalRun::open(plan.regraded));
    printRegrade(*original, *job.played(), printsJson);
    printProgress("The run is in " + job.played()->folder());
    if (std::ranges::all_of(job.played()->outcomes(),
                            [](const Outcome &each) { return each.end == Outcome::End::Error; }))
        return fail(ErrorCode::Failed, "Every episode ended in an error.");
    return {};
}

} // namespace

void declareRegrade(CLI::App &command, Action &action)
{
    const auto request = newRequest<RegradeRequest>();
    const auto printsJson = std::make_shared<bool>();
    declareVerb(command, action,
                fieldsOf(*request) + Fields{switchField("--json", *printsJson, "Print the changes as JSON")},
                "regrade latest", [request, printsJson] {
                    request->dataFolder = QFileInfo(RunHeader::defaultLibrary()).path();
                    return exitCodeOf(regrade(*request, *printsJson));
                });
}

} // namespace es::cli
