#include "commands.h"
#include "episodeflags.h"

#include "core/base/text.h"
#include "core/episode/csvexport.h"
#include "core/episode/pythonexport.h"

#include <CLI/CLI.hpp>

#include <cstdio>

// The commands that read episodes and need no server.
namespace es::cli {
namespace {

struct CompareFlags
{
    std::array<std::string, 2> files;
    IgnoreFlags ignore;
};

int compareEpisodes(const CompareFlags &flags)
{
    constexpr std::size_t mostListed = 20;
    const Result<SharedEpisode> one = openEpisodeFile(flags.files[0]);
    const Result<SharedEpisode> other = one ? openEpisodeFile(flags.files[1]) : one;
    if (!other)
        return report(other.error());
    const std::optional<int> index = findDifferentTurn(**one, **other, flags.ignore.rules());
    if (!index) {
        printResult(compose("The episodes agree in the reset and %1.", counted((*one)->stepCount(), "step")));
        return Success;
    }
    const auto turnOf = [&](const Episode &episode) {
        return *index < episode.turnCount() ? episode.turn(*index) : Turn();
    };
    for (const auto &[path, first, second] :
         differences(turnOf(**one), turnOf(**other), flags.ignore.rules(), mostListed))
        printResult(compose("step %1: %2 is %3 in the first, and %4 in the second", *index,
                            jsonText(path.toStdString()).mid(1).chopped(1), first, second));
    return FailedOperation;
}

struct ExportFlags
{
    std::string file;
    std::string format = "csv";
};

int exportEpisode(const ExportFlags &flags)
{
    const Result<> exported =
        openEpisodeFile(flags.file).and_then([&](const SharedEpisode &episode) -> Result<> {
            if (flags.format == "python")
                return pythonScript(*episode).map(
                    [&](const QString &script) { printOutput(script.toUtf8()); });
            writeCsv(*episode, printOutput);
            return {};
        });
    return exported ? Success : report(exported.error());
}

} // namespace

void declareCompare(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<CompareFlags>();
    command.add_option("FIRST", flags->files[0], "An episode")->required();
    command.add_option("SECOND", flags->files[1], "Another episode")->required();
    flags->ignore.declare(command);
    command.footer("Example: envctl compare before.jsonl after.jsonl");
    command.callback([flags, &action] { action = [flags] { return compareEpisodes(*flags); }; });
}

void declareExport(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<ExportFlags>();
    command.add_option("FILE", flags->file, "An episode")->required();
    command.add_option("--format", flags->format, "A table of its steps, or a script that plays it again")
        ->check(CLI::IsMember({"csv", "python"}))
        ->capture_default_str();
    command.footer("Example: envctl export win.jsonl --format python > win.py");
    command.callback([flags, &action] { action = [flags] { return exportEpisode(*flags); }; });
}

} // namespace es::cli
