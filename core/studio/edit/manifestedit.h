#pragma once

#include "documents.h"

namespace es {

/// Sets these members under `envstudio` in the open project's manifest, and removes those that are null. The
/// manifest is saved unless it has other unsaved changes.
Result<> stateInManifest(Documents &documents, const Json &members);

} // namespace es
