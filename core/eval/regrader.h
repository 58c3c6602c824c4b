#pragma once

#include "runepisodes.h"

#include "core/policy/agentview.h"
#include "core/policy/policy.h"

#include <QSet>

namespace es {

/// Plays a run's stored actions again in place of its policy. Use it on one thread.
class Regrader
{
public:
    Regrader(SharedRun original, const EnvSpec &envSpec, BuiltIns builtIns);

    /// The policy must not outlive this object.
    std::unique_ptr<Policy> createPolicy();
    /// Adds what the stored actions do not show: the error that ended the original episode, and whether the
    /// policy would now have been shown something else.
    void amend(Outcome &outcome);

private:
    class StoredPolicy;

    const SharedRun m_original;
    const AgentView m_view;
    RunEpisodes m_episodes;
    QSet<qint64> m_diverged;
    QHash<qint64, QString> m_unreadable;
};

} // namespace es
