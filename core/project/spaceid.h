#pragma once

#include "core/base/result.h"

namespace es {

/// OWNER/NAME, from that, hub:OWNER/NAME or the address of the Space's page. With `needsOwner` off, a bare
/// NAME passes.
Result<QString> parseSpaceId(const QString &text, bool needsOwner = true);

/// A name that the Hub accepts, as near to `projectName` as may be.
QString spaceNameFor(const QString &projectName);

} // namespace es
