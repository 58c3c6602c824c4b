#include "commands.h"
#include "terminal.h"

#include "core/episode/csvexport.h"
#include "core/episode/pythonexport.h"
#include "core/episode/runtimeplan.h"
#include "core/operations/replay.h"
#include "core/operations/targetfields.h"

// The commands that read episodes and need no server.
namespace es::cli {
namespace {

Result<SharedEpisode> openEpisodeFile(const QString &path)
{
    ES_ASSIGN_OR_RETURN(SharedEpisode episode, openWholeEpisode(path));
    warnIfTorn(*episode);
    return episode;
}

struct CompareFlags
{
    std::array<QString, 2> files;
    IgnoreRules ignored;
};

int compareEpisodes(const CompareFlags &flags)
{
    constexpr std::size_t mostListed = 20;
    const Result<SharedEpisode> one = openEpisodeFile(flags.files[0]);
    const Result<SharedEpisode> other = one ? openEpisodeFile(flags.files[1]) : one;
    if (!other)
        return report(other.error());
    const std::optional<int> index = findDifferentTurn(**one, **other, flags.ignored);
    if (!index) {
        printResult(compose("The episodes agree in the reset and %1.", counted((*one)->stepCount(), "step")));
        return Success;
    }
    const auto turnOf = [&](const Episode &episode) {
        return *index < episode.turnCount() ? episode.turn(*index) : Turn();
    };
    for (const auto &[path, first, second] :
         differences(turnOf(**one), turnOf(**other), flags.ignored, mostListed))
        printResult(compose("step %1: %2 is %3 in the first, and %4 in the second", *index,
                            jsonText(path.toStdString()).mid(1).chopped(1), first, second));
    return FailedOperation;
}

struct ExportFlags
{
    QString file;
    QString format = "csv";
};

Result<> exportEpisode(const ExportFlags &flags)
{
    ES_ASSIGN_OR_RETURN(const SharedEpisode episode, openEpisodeFile(flags.file));
    if (flags.format != "csv")
        return (flags.format == "python" ? pythonScript(*episode) : runtimePlanOf(*episode))
            .map([](const QString &text) { printOutput(text.toUtf8()); });
    writeCsv(*episode, printOutput);
    return {};
}

} // namespace

void declareCompare(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<CompareFlags>();
    const Fields files{textField("FIRST", flags->files[0], "An episode").required(),
                       textField("SECOND", flags->files[1], "Another episode").required()};
    declareVerb(command, action, files + ignoreFields(flags->ignored), "compare before.jsonl after.jsonl",
                [flags] { return compareEpisodes(*flags); });
}

void declareExport(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<ExportFlags>();
    declareVerb(
        command, action,
        {textField("FILE", flags->file, "An episode").required(),
         textField("--format", flags->format,
                   "A table of its steps, a script that plays it again, or a plan for openenv validate")
             .oneOf({"csv", "python", "plan"})
             .showingDefault()},
        "export win.jsonl --format python > win.py", [flags] { return exitCodeOf(exportEpisode(*flags)); });
}

} // namespace es::cli
