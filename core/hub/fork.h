#pragma once

#include "hubclient.h"

namespace es {

/// Copies a Space on the Hub, and gives the copy's id. `target` may be empty or a bare name, for the user's
/// own account. The copy of a private Space is private unless the settings say otherwise.
void forkSpace(HubClient &hub, const QString &source, const QString &target, const SpaceSettings &settings,
               Callback<QString> done);

} // namespace es
