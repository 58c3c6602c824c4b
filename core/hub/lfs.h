#pragma once

#include "hubhttp.h"
#include "outgoingfile.h"

namespace es {

/// The Hub takes this many files in one preupload or batch request.
inline constexpr std::size_t filesInARequest = 256;

struct LfsObject
{
    OutgoingFile file;
    QString sha256;
};

using LfsProgress = std::function<void(const QString &sha256, qint64 bytes)>;

/// Uploads the objects to the repository's storage, where they stay invisible until a commit names them.
/// Objects already there are skipped. `progressed` gets the bytes sent so far for each object.
Task<> uploadToLfs(HubHttp *http, Repo repo, bool isForPullRequest, std::vector<LfsObject> objects,
                   LfsProgress progressed);

} // namespace es
