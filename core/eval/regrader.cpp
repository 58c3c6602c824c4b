#include "regrader.h"

#include "core/episode/compare.h"

namespace es {

class Regrader::StoredPolicy : public Policy
{
public:
    explicit StoredPolicy(Regrader &regrader) : m_regrader(regrader) {}

    void begin(const Rollout &rollout, const Json & /*result*/) override
    {
        clearNote();
        m_outcome = m_regrader.m_original->find(rollout.episode);
        m_regrader.m_diverged.remove(rollout.episode);
        m_step = 0;
        Result<SharedEpisode> stored = m_regrader.m_episodes.read(*m_outcome, RunEpisodes::States::Skipped);
        if (stored && (*stored)->stepCount() < m_outcome->steps)
            stored = fail(ErrorCode::InvalidInput, "Some of its steps are missing.");
        if (!stored)
            m_regrader.m_unreadable.insert(rollout.episode, stored.error().message);
        m_episode = stored.value_or(nullptr);
    }

    void observe(const Json & /*action*/, const Json & /*result*/) override
    {
        clearNote();
        ++m_step;
    }

    void choose(const Json &result, const Callback<Choice> &done) override
    {
        if (!m_episode)
            return done(std::nullopt);
        const AgentView &view = m_regrader.m_view;
        const Json shownBefore = view.of(*m_episode->turnWithoutState(m_step).result, m_step == 0);
        if (!differences(shownBefore, view.of(result, m_step == 0), {}, 1).empty())
            m_regrader.m_diverged.insert(m_outcome->episode);
        const bool hasMore = m_step < m_episode->stepCount();
        const Turn next = hasMore ? m_episode->turnWithoutState(m_step + 1) : Turn();
        const Json note = hasMore ? next.note : m_regrader.m_episodes.lastNote(*m_outcome);
        for (const auto &[name, value] : membersOf(note))
            setInNote(name.c_str(), value);
        done(hasMore ? std::make_optional<Json>(next.input) : std::nullopt);
    }

private:
    Regrader &m_regrader;
    const Outcome *m_outcome = nullptr;
    SharedEpisode m_episode;
    int m_step = 0;
};

Regrader::Regrader(SharedRun original, const EnvSpec &envSpec, BuiltIns builtIns)
    : m_original(std::move(original)),
      m_view{envSpec.secretFields, m_original->settings().policy.showsRewards,
             envSpec.description.usesTools()},
      m_episodes(*m_original, std::move(builtIns))
{
}

std::unique_ptr<Policy> Regrader::createPolicy()
{
    return std::make_unique<StoredPolicy>(*this);
}

void Regrader::amend(Outcome &outcome)
{
    const Outcome &original = *m_original->find(outcome.episode);
    outcome.hasDiverged = original.hasDiverged || m_diverged.contains(outcome.episode);
    if (outcome.end == Outcome::End::Error || outcome.end == Outcome::End::Abandoned)
        return;
    if (original.end == Outcome::End::Error && outcome.end == Outcome::End::Stopped) {
        outcome.end = Outcome::End::Error;
        outcome.error = original.error;
        outcome.isPolicyFailure = original.isPolicyFailure;
    } else if (m_unreadable.contains(outcome.episode)) {
        outcome.end = Outcome::End::Error;
        outcome.error = "The stored episode cannot be read. " + m_unreadable[outcome.episode];
    }
}

} // namespace es
