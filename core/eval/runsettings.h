#pragma once

#include "core/policy/policysettings.h"
#include "core/tasks/taskref.h"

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

    /// A run plays each of its tasks `rollouts` times, one task after another. Without `tasks`, a task is a
    /// seed.
    qint64 taskCount() const { return episodes / rollouts; }
    bool hasTasks() const { return !taskFilter.isEmpty(); }
    bool isByTask() const { return hasTasks() || rollouts > 1; }
    /// Null if the run plays seeds.
    const TaskRef *listedTaskOf(qint64 episode) const;
    TaskRef taskOf(qint64 episode) const;
    /// A task's seed follows from its index in its split, so it is the same in any subset of the tasks.
    std::uint64_t seedOf(qint64 episode) const;
    /// The arguments of the episode's reset, apart from the seed.
    Json resetOf(qint64 episode) const;
    /// "seed 7", "task t12", or "task t12, rollout 3 of 8".
    QString captionOf(qint64 episode) const;
    /// Sets the tasks that `taskFilter` has come to, and with them the number of episodes.
    void setTasks(TaskRefs chosen);

    PolicySettings policy = {};
    /// All rollouts of all tasks. The parameter of this name counts only the tasks.
    qint64 episodes = 100;
    qint64 rollouts = 1;
    TaskFilter taskFilter = {};
    /// Null until the environment has listed them.
    std::shared_ptr<const TaskRefs> tasks = {};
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
