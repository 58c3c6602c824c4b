#pragma once

#include "field.h"

#include "core/deploy/deployjob.h"

/// envctl deploy. DeployJob carries it out.

namespace es {

/// Without the token, which is never written.
Fields fieldsOf(DeployRequest &request);
/// The command takes the token and the secrets from variables.
Command commandFor(DeployRequest request);

} // namespace es
