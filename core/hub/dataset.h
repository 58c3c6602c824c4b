#pragma once

#include "hubclient.h"
#include "outgoingfile.h"

namespace es {

struct DatasetPush
{
    /// OWNER/NAME, or NAME for the user's own.
    QString id = {};
    std::vector<OutgoingFile> files = {};
    /// Left out, a new dataset is private and one that exists stays as it is. True refuses one that is public
    /// already, and false publishes it.
    std::optional<bool> isPrivate = {};
    QString summary = {};
    /// The path of the file that only ever grows. If the dataset has the start of it, then the dataset was
    /// pushed from these files, and its others may be replaced too.
    QString growingFile = {};
    /// By path, the short digests of all that was pushed from these files before. If there are any, a file
    /// that the dataset has with other content was edited there.
    QMap<QString, QString> pushedBefore = {};
    /// The path of a file that describes the others. It is sent only to a dataset that has no file but those.
    QString ownCard = {};
    /// Otherwise a push that would replace anything else fails with ErrorCode::WouldOverwrite.
    bool overwrites = false;
};

struct PushedDataset
{
    RepoInfo info;
    QUrl page;
};

/// OWNER/NAME or NAME, from that, hub:OWNER/NAME or the address of the dataset's page.
Result<QString> parseDatasetId(const QString &text);

/// Creates the dataset if it is missing, and sends the files that differ in one commit. Its other files stay.
/// The client's noted() tells how it goes.
Task<PushedDataset> pushDataset(HubClient *hub, DatasetPush push);

} // namespace es
