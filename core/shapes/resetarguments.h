#pragma once

#include "core/client/request.h"

namespace es {

/// Returns a warning for each of `arguments` that the environment's reset does not take, with the name that
/// was likely meant. Empty if the reset's full list of arguments is unknown.
QStringList unknownResetArguments(const Description &description, const Json &arguments);

} // namespace es
