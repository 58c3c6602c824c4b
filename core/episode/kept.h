#pragma once

#include "replay.h"

namespace es {

/// Episodes that a project keeps as tests. Each is a file whose target is written relative to it.
QString keptFolder(const QString &projectFolder);
QStringList keptEpisodes(const QString &projectFolder);

/// Where an episode of this name would be kept. Fails if the name is unfit or taken.
Result<QString> pathToKeep(const QString &projectFolder, const QString &name);
/// Writes or replaces the file in one step, without what only this machine or this run would know.
Result<> keepEpisode(const Episode &episode, const QString &path);

struct KeptResult
{
    QString path;
    /// ErrorCode::Mismatch if it plays differently now.
    Result<> outcome = {};
    SharedEpisode kept = {};
    /// How it plays now. Null if even the reset fails.
    SharedEpisode replayed = {};
    /// It played through, so that it could take the kept one's place.
    bool canBeAccepted = false;
    /// It was not played, since it holds a secret that this run does not know.
    bool lacksSecret = false;
};

/// Replays the files in turn on an open client. `checked` is called for each, and then `done`.
void checkKeptEpisodes(EnvClient &client, const EpisodeHeader &header, std::shared_ptr<Secrets> secrets,
                       QStringList paths, IgnoreRules ignored,
                       std::function<void(const KeptResult &)> checked, std::function<void()> done);

} // namespace es
