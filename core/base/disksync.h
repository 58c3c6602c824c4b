#pragma once

#include "result.h"

/// Makes finished files survive a power cut, without making whoever wrote them wait for the disk each time.
namespace es {

/// Syncs the file and its folder entry to disk on another thread. The program waits for the sync before it
/// exits. It is not an error if the file is gone by then.
void syncSoon(const QString &path);

/// Waits for every pending syncSoon(), and fails if `path`, or a file below it, could not be synced.
Result<> awaitSync(const QString &path);

} // namespace es
