#pragma once

#include "core/hub/dataset.h"

namespace es {

/// Validates what it can before anything is played or written.
Result<> checkDatasetPush(const QString &id, const HubAccess &hub);

struct RolloutPush
{
    QString folder = {};
    /// The dataset to push to, without its list of files.
    DatasetPush dataset = {};
    /// Where the environment's .env files are, if it is a project.
    QString projectFolder = {};
    /// The names of files that are allowed to contain a token.
    QStringList allowedTokens = {};
};

/// Scans the folder's results, metadata and README.md for secrets, and sends them and nothing else. The
/// README is written if there is none, and then never replaces one that the dataset has.
/// `mayOverwrite` is asked before anybody else's files are replaced.
Task<PushedDataset> pushRollouts(HubClient *hub, RolloutPush push,
                                 std::function<Task<bool>(QString question)> mayOverwrite);

} // namespace es
