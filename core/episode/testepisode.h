#pragma once

#include "replay.h"

#include "core/base/task.h"

namespace es {

/// The folder of a project's test episodes. Each is a file whose target is written relative to it.
QString testEpisodeFolder(const QString &projectFolder);
QStringList testEpisodePaths(const QString &projectFolder);

/// Returns the path for a test episode with this name. Fails if the name is invalid or taken.
Result<QString> pathForTest(const QString &projectFolder, const QString &name);
/// Writes or replaces the file atomically, leaving out anything specific to this machine or this run.
Result<> saveTestEpisode(const Episode &episode, const QString &path);

/// An episode that must play as it was recorded.
struct TestEpisode
{
    /// Empty for an episode that is not in the project, such as the one in Play.
    QString path = {};
    /// A name that can begin a sentence, such as "Test episode “a win”".
    QString name = {};
    IgnoreRules ignored = {};
    /// If this is null, it is read from `path`.
    SharedEpisode episode = {};
};

/// Returns the test episodes in the project's folder, sorted by name.
std::vector<TestEpisode> testEpisodesOf(const QString &projectFolder, const IgnoreRules &ignored);

struct TestResult
{
    QString path;
    /// ErrorCode::Mismatch if the episode plays differently now.
    Result<> outcome = {};
    SharedEpisode stored = {};
    /// The episode as it plays now. Null if even the reset fails.
    SharedEpisode replayed = {};
    /// The replay ran to the end, so it can become the new baseline.
    bool canBeAccepted = false;
    /// The episode was skipped, because it needs a secret that this run does not know.
    bool lacksSecret = false;
};

/// Replays the episodes in turn on an open client, and gives each result to `report`. A failure that `report`
/// returns ends the run.
Task<> replayTestEpisodes(EnvClient *client, EpisodeHeader header, std::shared_ptr<Secrets> secrets,
                          std::vector<TestEpisode> tests,
                          std::function<Result<>(const TestEpisode &, const TestResult &)> report);

} // namespace es
