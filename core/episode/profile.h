#pragma once

#include "core/base/json.h"

#include <QStringList>

namespace es {

/// What is particular to one kind of environment, for the code that plays, compares and shows any kind.
class EnvProfile
{
public:
    virtual ~EnvProfile() = default;

    /// Paths that may differ between two machines that play the same episode.
    virtual QStringList machineDependentPaths() const { return {}; }
    /// Returns why the environment itself aborted the episode (not the policy's fault), or an empty string.
    virtual QString failureIn(const Json & /*result*/) const { return {}; }
    /// Removes what an agent must not see, or has no use for.
    virtual void trimForAgent(Json & /*observation*/) const {}
};

/// Picks the profile by the observation's shape, which also works for remote targets and stored episodes.
const EnvProfile &profileOf(const Json &observation);

/// Whether this is a browser's observation, with an address and an accessibility tree as text.
bool looksLikeWebPage(const Json &observation);

} // namespace es
