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
    /// Why the environment itself broke off the episode, which says nothing of the policy. Empty if it did
    /// not.
    virtual QString failureIn(const Json & /*result*/) const { return {}; }
    /// Removes what an agent must not see, or has no use for.
    virtual void trimForAgent(Json & /*observation*/) const {}
};

/// Chosen by the observation's shape, so that it holds for a remote target and a stored episode too.
const EnvProfile &profileOf(const Json &observation);

/// An observation of a browser, which has an address and an accessibility tree as text.
bool looksLikeWebPage(const Json &observation);

} // namespace es
