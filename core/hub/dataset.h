#pragma once

#include "hubclient.h"
#include "outgoingfile.h"

namespace es {

struct DatasetPush
{
    /// OWNER/NAME, or NAME for a dataset in the user's own account.
    QString id = {};
    std::vector<OutgoingFile> files = {};
    /// If unset, a new dataset is private and an existing one keeps its visibility. True fails if the dataset
    /// is already public, and false makes it public.
    std::optional<bool> isPrivate = {};
    QString summary = {};
    /// The path of the append-only file. If the dataset holds a prefix of this file, it was pushed from these
    /// files, so its other files may be replaced too.
    QString growingFile = {};
    /// The short digests of everything pushed from these files before, by path. If there are any, a file with
    /// other content in the dataset was edited on the Hub.
    QMap<QString, QString> pushedBefore = {};
    /// The path of the dataset card. It is sent only if the dataset has no card and no unrelated files.
    QString ownCard = {};
    /// If false, a push that would replace any other content fails with ErrorCode::WouldOverwrite.
    bool overwrites = false;
};

struct PushedDataset
{
    RepoInfo info;
    QUrl page;
};

/// Parses OWNER/NAME, NAME, hub:OWNER/NAME or the URL of a dataset's page. Returns OWNER/NAME or NAME.
Result<QString> parseDatasetId(const QString &text);

/// Creates the dataset if it is missing, and sends the files that differ in one commit. Its other files stay.
/// Progress is reported through the client's noted() signal.
Task<PushedDataset> pushDataset(HubClient *hub, DatasetPush push);

} // namespace es
