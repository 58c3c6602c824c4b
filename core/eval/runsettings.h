#pragma once

#include "core/policy/policysettings.h"

namespace es {

struct SuccessRule
{
    /// Users can choose only FinalReward or Return.
    enum class Basis { FinalReward, Return, Goal, Flag };

    bool operator==(const SuccessRule &) const = default;
    bool hasThreshold() const { return basis <= Basis::Return; }
    /// The basis as files spell it, such as "final_reward".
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
    /// Rejects unknown keys. An absent or null parameter gets its default, which may depend on the policy.
    static Result<RunSettings> fromParameters(const Json &parameters);
    /// Adds a recorded episode's seed and reset where `parameters` lack them, so that the first episode of a
    /// new run repeats the recording. `folder` is as in PolicySettings.
    static Json withRecordedReset(Json parameters, const QString &folder = {});
    /// Returns every parameter that applies to the policy.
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
    /// The rule that the user chose. Without one, Scores infers a rule.
    std::optional<SuccessRule> success = {};
    /// If false, each episode gets a new session, so that none depends on earlier episodes.
    bool reusesSessions = false;
    bool readsStates = true;
};

} // namespace es
