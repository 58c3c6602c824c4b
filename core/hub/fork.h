#pragma once

#include "hubclient.h"

namespace es {

struct ForkedSpace
{
    /// What the user should know about the copy, as sentences.
    QString account() const;

    QString id;
    bool isPrivate = true;
    /// The Hub goes on copying large files after it has answered, and does not tell when it is done.
    bool isStillCopying = false;
};

/// Copies a Space on the Hub. `target` may be empty or a bare name, for the user's own account. The copy is
/// private unless the settings say otherwise.
Task<ForkedSpace> forkSpace(HubClient *hub, QString source, QString target, SpaceSettings settings);

} // namespace es
