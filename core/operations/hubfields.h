#pragma once

#include "field.h"

#include "core/hub/hubaccess.h"
#include "core/hub/space.h"

/// The fields that the operations on the Hub share.

namespace es {

/// Reads the endpoint and the token from the variables, and --timeout.
Fields hubFields(HubAccess &access);
/// The settings of a Space, whose variables and secrets push and fork spell differently. A secret is written
/// by its name alone, and errors never quote a value.
Fields settingFields(SpaceSettings &settings, const QString &variableSpellings,
                     const QString &secretSpellings);

} // namespace es
