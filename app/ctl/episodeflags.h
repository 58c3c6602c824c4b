#pragma once

#include "app/host/commandline.h"
#include "core/episode/compare.h"
#include "core/episode/episode.h"

namespace es::cli {

/// What replay and compare leave aside.
struct IgnoreFlags
{
    void declare(CLI::App &command);
    IgnoreRules rules() const;

    std::vector<std::string> paths;
    bool isExact = false;
};

/// Warns of a torn last line, and fails for any worse flaw.
Result<SharedEpisode> openEpisodeFile(const std::string &path);

} // namespace es::cli
