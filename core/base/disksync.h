#pragma once

#include "result.h"

/// Makes finished files survive a power cut, without making whoever wrote them wait for the disk each time.
namespace es {

/// Has the file, and its entry in its folder, written to the disk by another thread. The program waits for
/// that before it ends. A file that is gone by then is no fault.
void syncSoon(const QString &path);

/// Waits for all that syncSoon() was given, and fails if `path`, or a file below it, could not be synced.
Result<> awaitSync(const QString &path);

} // namespace es
