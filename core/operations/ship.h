#pragma once

#include "field.h"

#include "core/ship/shipjob.h"

/// envctl build and envctl push. ShipJob carries them out.

namespace es {

Fields buildFieldsOf(ShipRequest &request);
Fields pushFieldsOf(ShipRequest &request);
/// The command takes the values of secrets from variables of their names.
Command commandFor(ShipRequest request);

} // namespace es
