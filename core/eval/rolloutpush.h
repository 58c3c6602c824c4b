#pragma once

#include "core/hub/dataset.h"

namespace es {

/// What can be told before anything is played or written.
Result<> checkDatasetPush(const QString &id, const HubAccess &hub);

/// Sends the folder's results, metadata and README.md, which is written if there is none, and nothing else.
/// Gives the dataset's page.
void pushRollouts(HubClient &hub, const QString &folder, DatasetPush push, const Callback<QUrl> &done);

} // namespace es
