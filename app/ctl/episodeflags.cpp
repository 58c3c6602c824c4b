#include "episodeflags.h"

#include "core/base/text.h"

#include <CLI/CLI.hpp>

namespace es::cli {

void IgnoreFlags::declare(CLI::App &command)
{
    command
        .add_option("--ignore", paths,
                    "A path that may differ, such as info.latency or items[*].id; repeatable")
        ->type_name("PATH")
        ->allow_extra_args(false);
    command.add_flag("--exact", isExact, "Compare ids and times too");
}

IgnoreRules IgnoreFlags::rules() const
{
    IgnoreRules made{!isExact};
    std::ranges::transform(paths, std::back_inserter(made.paths), toQString<std::string>);
    return made;
}

Result<SharedEpisode> openEpisodeFile(const std::string &path)
{
    Result<SharedEpisode> episode = Episode::open(toQString(path));
    if (!episode || !(*episode)->flaw())
        return episode;
    const Episode::Flaw &flaw = *(*episode)->flaw();
    if (!flaw.isTornEnd)
        return Failure(flaw.error);
    printProgress("warning: " + flaw.error.summary());
    return episode;
}

} // namespace es::cli
