#pragma once

#include "hubclient.h"
#include "outgoingfile.h"

namespace es {

struct DatasetPush
{
    /// OWNER/NAME, or NAME for the user's own.
    QString id = {};
    std::vector<OutgoingFile> files = {};
    /// A dataset that exists keeps its visibility, so the push fails if this is set and it is public.
    bool isPrivate = false;
    QString summary = {};
};

/// OWNER/NAME or NAME, from that, hub:OWNER/NAME or the address of the dataset's page.
Result<QString> parseDatasetId(const QString &text);

/// Creates the dataset if it is missing, sends the files that differ in one commit, and gives its page. Its
/// other files stay. Cancel it through the client, whose noted() also tells how it goes.
void pushDataset(HubClient &hub, DatasetPush push, Callback<QUrl> done);

} // namespace es
