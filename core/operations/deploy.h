#pragma once

#include "field.h"

#include "core/deploy/deployjob.h"

/// envctl deploy. DeployJob carries it out.

namespace es {

/// The fields leave out the token, which is never written into a command.
Fields fieldsOf(DeployRequest &request);
/// The command takes the token and the secrets from variables.
Command commandFor(DeployRequest request);

} // namespace es
