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

/// Puts the objects into the repository's storage, where nobody sees them before a commit names them. Those
/// that are there already are not sent. `progressed` is told how many bytes of one have gone.
Task<> uploadToLfs(HubHttp *http, Repo repo, bool isForPullRequest, std::vector<LfsObject> objects,
                   LfsProgress progressed);

} // namespace es
