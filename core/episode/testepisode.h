#pragma once

#include "replay.h"

#include "core/base/task.h"

namespace es {

/// Episodes that a project keeps as tests. Each is a file whose target is written relative to it.
QString testEpisodeFolder(const QString &projectFolder);
QStringList testEpisodePaths(const QString &projectFolder);

/// Where an episode of this name would be kept. Fails if the name is unfit or taken.
Result<QString> pathForTest(const QString &projectFolder, const QString &name);
/// Writes or replaces the file in one step, without what only this machine or this run would know.
Result<> saveTestEpisode(const Episode &episode, const QString &path);

/// An episode that must play as it was recorded.
struct TestEpisode
{
    /// Empty for one that is not in the project, such as the one in Play.
    QString path = {};
    /// Begins a sentence: "Test episode “a win”".
    QString name = {};
    IgnoreRules ignored = {};
    /// If this is null, it is read from `path`.
    SharedEpisode episode = {};
};

/// Those in the project's folder, by name.
std::vector<TestEpisode> testEpisodesOf(const QString &projectFolder, const IgnoreRules &ignored);

struct TestResult
{
    QString path;
    /// ErrorCode::Mismatch if it plays differently now.
    Result<> outcome = {};
    SharedEpisode stored = {};
    /// How it plays now. Null if even the reset fails.
    SharedEpisode replayed = {};
    /// It played through, so that it could take the kept one's place.
    bool canBeAccepted = false;
    /// It was not played, since it holds a secret that this run does not know.
    bool lacksSecret = false;
};

/// Replays the episodes in turn on an open client, and gives each result to `report`. A failure that `report`
/// returns ends the run.
Task<> replayTestEpisodes(EnvClient *client, EpisodeHeader header, std::shared_ptr<Secrets> secrets,
                          std::vector<TestEpisode> tests,
                          std::function<Result<>(const TestEpisode &, const TestResult &)> report);

} // namespace es
