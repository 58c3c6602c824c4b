#pragma once

#include "settings.h"

namespace es::openapp {

const QStringList &actionTypes();

/// What the ABI's describe() gives. The tasks and the defaults of a reset come from `settings`.
Json describe(const Settings &settings);

} // namespace es::openapp
