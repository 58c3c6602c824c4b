#pragma once

#include "core/policy/policysettings.h"

namespace es {

struct SuccessRule
{
    /// Users choose among the first two.
    enum class Basis { FinalReward, Return, Goal, Flag };

    bool operator==(const SuccessRule &) const = default;
    bool hasThreshold() const { return basis <= Basis::Return; }
    /// As files have it: "final_reward".
    const char *basisName() const;
    /// "final reward ≥ 1".
    QString caption() const;

    Basis basis = Basis::FinalReward;
    double threshold = 1.0;
};

/// The `eval_parameters` of our own harness.
struct RunSettings
{
    static constexpr qint64 mostEpisodes = 10'000'000;

    static RunSettings defaultsFor(const QString &policy);
    /// Refuses an unknown key. One that is absent or null gets its default, which may depend on the policy.
    static Result<RunSettings> fromParameters(const Json &parameters);
    /// Gives a recorded episode's own seed and reset, where `parameters` have none, so that the first episode
    /// of a new run is that one. `folder` is as in PolicySettings.
    static Json withRecordedReset(Json parameters, const QString &folder = {});
    /// All that apply to the policy.
    Json toParameters() const;

    /// The keys of parameters that change how an episode goes, and differ between the two.
    QStringList differencesInPlay(const RunSettings &other) const;

    /// "16 episodes of up to 50 steps: up to 800 calls to openai/gpt-4o-mini…", for a model that is to play
    /// that many episodes.
    QString sizeText(qint64 episodesToPlay) const;

    std::uint64_t seedOf(qint64 episode) const { return seed + static_cast<std::uint64_t>(episode); }

    PolicySettings policy = {};
    qint64 episodes = 100;
    std::uint64_t seed = 0;
    qint64 maxSteps = 1000;
    qint64 parallel = 4;
    Json reset = Json::object();
    Json query = Json::object();
    /// The user's own. Without one, Scores looks for a rule.
    std::optional<SuccessRule> success = {};
    /// Otherwise each episode gets a new session, so that none depends on those before it.
    bool reusesSessions = false;
    bool readsStates = true;
};

} // namespace es
