#pragma once

#include "core/client/request.h"

namespace es {

/// A sentence for each of `arguments` that the environment's reset does not take, with the name that was
/// likely meant. Empty if its arguments are not all known.
QStringList unknownResetArguments(const Description &description, const Json &arguments);

} // namespace es
