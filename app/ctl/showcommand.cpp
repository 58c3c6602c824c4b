#include "commands.h"
#include "terminal.h"

#include "core/operations/show.h"

namespace es::cli {
namespace {

int showViews(ShowRequest &request, bool printsJson)
{
    askAboutSecrets(request);
    ShowJob job(request);
    printLogOf(job.target());
    if (const Result<> outcome = awaitJob(job); !outcome)
        return exitCodeOf(outcome);
    const Json report = job.report();
    QStringList lines{"Views: " + textsOf(report["views"]).join(", ")};
    if (!isEmptyText(report["goal"]))
        lines.prepend("Goal: " + textOf(report["goal"]));
    if (!report["map"].is_null())
        lines << "Map: " + textOf(report["map"]);
    for (const auto &[field, values] : membersOf(report["choices"]))
        lines << compose("Choices of %1: %2", field, shortened(mapped(values, plainText).join(", "), 200));
    printResult(printsJson ? jsonText(report) : mapped(lines, withoutControls).join('\n'));
    return Success;
}

} // namespace

void declareShow(CLI::App &command, Action &action)
{
    const auto request = newRequest<ShowRequest>();
    const auto printsJson = std::make_shared<bool>();
    declareVerb(command, action,
                fieldsOf(*request) + Fields{switchField("--json", *printsJson, "Print one JSON object")},
                "show my_env --png map.png",
                [request, printsJson] { return showViews(*request, *printsJson); });
}

} // namespace es::cli
