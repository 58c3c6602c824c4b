#include "runsettings.h"

#include "evalconfig.h"

#include "core/base/text.h"
#include "core/client/connection.h"
#include "core/policy/recording.h"

#include <QFileInfo>

namespace es {

namespace {

struct Bounds
{
    double least = 0;
    double most = 1e15;
};

/// Lists each parameter once, for reading and writing. The third argument of `visit` says whether it applies.
void forEachParameter(auto &settings, QString &successBasis, double &successThreshold, const auto &visit)
{
    using Kind = PolicySettings::Kind;
    auto &policy = settings.policy;
    const bool isModel = policy.isModel();
    visit("policy", policy.text, true);
    visit("episodes", settings.episodes, true, Bounds{1, RunSettings::mostEpisodes});
    visit("rollouts", settings.rollouts, settings.rollouts > 1, Bounds{1, 10'000});
    visit("split", settings.taskFilter.split, !settings.taskFilter.split.isEmpty());
    visit("tasks", settings.taskFilter.ids, !settings.taskFilter.ids.isEmpty());
    visit("seed", settings.seed, true, Bounds{0, 0x1p63});
    visit("max_steps", settings.maxSteps, true, Bounds{1, 10'000'000});
    visit("parallel", settings.parallel, true, Bounds{1, 1024});
    visit("reset", settings.reset, true);
    visit("query", settings.query, !settings.query.empty());
    visit("success_on", successBasis, settings.success.has_value());
    visit("success_threshold", successThreshold, settings.success.has_value(), Bounds{-1e300, 1e300});
    visit("reuse_sessions", settings.reusesSessions, true);
    visit("read_states", settings.readsStates, true);
    visit("model", policy.model, policy.kind() == Kind::Address && !policy.model.isEmpty());
    visit("model_base_url", policy.baseUrl, isModel && !policy.baseUrl.isEmpty());
    visit("prompt", policy.prompt, isModel);
    visit("functions", policy.offersFunctions, isModel);
    visit("show_rewards", policy.showsRewards, policy.showsRewards);
    visit("temperature", policy.temperature, isModel, Bounds{0, 100});
    visit("max_tokens", policy.maxTokens, isModel, Bounds{1, 10'000'000});
    visit("max_retries", policy.maxRetries, isModel, Bounds{0, 100});
    visit("token_budget", policy.tokenBudget, isModel, Bounds{});
    visit("timeout", policy.timeoutSeconds, isModel || policy.kind() == Kind::Program,
          Bounds{0, limits::longestSeconds});
}

/// Gives what the value should have been, or nothing if it was taken.
template<typename T>
QString takeParameter(const Json &value, T &target, Bounds bounds)
{
    if constexpr (std::is_same_v<T, QString>) {
        target = textOf(value);
        return value.is_string() ? "" : "a text";
    } else if constexpr (std::is_same_v<T, QStringList>) {
        target = mapped(itemsOf(value), plainText);
        return target.isEmpty() ? "a list of ids" : "";
    } else if constexpr (std::is_same_v<T, Json>) {
        target = value;
        return value.is_object() ? "" : "an object";
    } else if constexpr (std::is_same_v<T, bool>) {
        target = value == true;
        return value.is_boolean() ? "" : "true or false";
    } else {
        const double number = value.is_number() ? value.get<double>() : std::nan("");
        if (number >= bounds.least && number <= bounds.most
            && (std::is_floating_point_v<T> || number == std::floor(number))) {
            target = value.get<T>();
            return {};
        }
        const auto whole = [](double bound) { return QString::number(bound, 'f', 0); };
        return bounds.least < 0
                   ? "a number"
                   : compose("%1 from %2 to %3", std::is_integral_v<T> ? "a whole number" : "a number",
                             whole(bounds.least), whole(bounds.most));
    }
}

} // namespace

const char *SuccessRule::basisName() const
{
    return std::array{"final_reward", "return", "goal", "flag"}.at(static_cast<std::size_t>(basis));
}

QString SuccessRule::caption() const
{
    if (!hasThreshold())
        return basis == Basis::Goal ? "reaching the goal" : "the environment's flag";
    return compose("%1 ≥ %2", basis == Basis::Return ? "return" : "final reward", threshold);
}

RunSettings RunSettings::defaultsFor(const QString &policy)
{
    RunSettings settings{.policy = {.text = policy}};
    // A model's steps cost money, and each process of a program may hold a large model.
    if (settings.policy.isModel()) {
        settings.episodes = 10;
        settings.maxSteps = 50;
        // A model that reasons may think for minutes.
        settings.policy.timeoutSeconds = 600;
    } else if (settings.policy.kind() == PolicySettings::Kind::Program) {
        settings.parallel = 1;
    }
    return settings;
}

Result<RunSettings> RunSettings::fromParameters(const Json &parameters)
{
    RunSettings settings = defaultsFor(textOf(member(parameters, "policy")).trimmed());
    QString basis = "final_reward";
    double threshold = SuccessRule().threshold;
    QStringList known;
    QString problem;
    forEachParameter(
        settings, basis, threshold, [&](const char *key, auto &target, bool /*applies*/, Bounds bounds = {}) {
            known.append(key);
            const Json &value = member(parameters, key);
            if (const QString wanted = value.is_null() ? "" : takeParameter(value, target, bounds);
                !wanted.isEmpty())
                problem =
                    compose("\"%1\" should be %2, not %3.", key, wanted, shortened(jsonText(value), 60));
        });
    if (const Result<> checked = refuseUnknownKeys(parameters, known, "The native harness"); !checked)
        return fail(ErrorCode::Usage, checked.error().message, checked.error().hint);
    if (!problem.isEmpty())
        return fail(ErrorCode::Usage, problem);

    if (settings.hasTasks() && member(parameters, "episodes").is_null())
        settings.episodes = mostEpisodes / settings.rollouts;
    settings.episodes *= settings.rollouts;
    if (settings.episodes > mostEpisodes)
        return fail(ErrorCode::Usage,
                    compose("A run can have at most %1.", counted(mostEpisodes, "episode")));
    // At temperature 0 the rollouts of a task would be copies.
    if (settings.rollouts > 1 && member(parameters, "temperature").is_null())
        settings.policy.temperature = 1.0;
    settings.policy.text = settings.policy.text.trimmed();
    basis = basis.toLower().replace('-', '_');
    if (basis != "final_reward" && basis != "return")
        return fail(ErrorCode::Usage, "\"success_on\" should be final_reward or return.");
    if (!member(parameters, "success_on").is_null() || !member(parameters, "success_threshold").is_null())
        settings.success = {basis == "return" ? SuccessRule::Basis::Return : SuccessRule::Basis::FinalReward,
                            threshold};
    if (hasMember(settings.reset, "seed"))
        return fail(ErrorCode::Usage,
                    "The reset's arguments hold a seed, and each episode gets one of its own.",
                    "Give the first one as the run's seed.");
    if (settings.policy.text.isEmpty())
        return fail(ErrorCode::Usage, "No policy is named.", "Try --policy random.");
    if (!settings.policy.model.isEmpty() && settings.policy.kind() != PolicySettings::Kind::Address)
        return fail(ErrorCode::Usage, "\"model\" is only for a policy that is an address.",
                    "Name a provider's model in the policy, as openai/NAME or anthropic/NAME.");
    return settings.policy.check().map([&] { return settings; });
}

Json RunSettings::withRecordedReset(Json parameters, const QString &folder)
{
    const PolicySettings policy{.text = textOf(member(parameters, "policy")).trimmed(), .folder = folder};
    // A pipe can be read only once, so it is left for the policy to read.
    if (policy.kind() != PolicySettings::Kind::Recorded || !QFileInfo(Recording::pathOf(policy)).isFile())
        return parameters;
    Json reset = Recording::read(policy).map(&Recording::resetArguments).value_or(nullptr);
    if (!reset.is_object())
        return parameters;
    if (member(reset, "seed").is_number_unsigned() && reset["seed"] < 0x1p63
        && member(parameters, "seed").is_null())
        parameters["seed"] = Json(reset["seed"]);
    reset.erase("seed");
    if (member(parameters, "reset").is_null())
        parameters["reset"] = reset;
    return parameters;
}

Json RunSettings::toParameters() const
{
    Json parameters = Json::object();
    SuccessRule rule = success.value_or(SuccessRule());
    QString basis = rule.basisName();
    forEachParameter(*this, basis, rule.threshold,
                     [&]<typename T>(const char *key, const T &value, bool applies, Bounds = {}) {
                         if constexpr (std::is_same_v<T, QString>)
                             parameters[key] = value.toStdString();
                         else if constexpr (std::is_same_v<T, QStringList>)
                             parameters[key] = jsonList(value);
                         else
                             parameters[key] = value;
                         if (!applies)
                             parameters.erase(key);
                     });
    parameters["episodes"] = taskCount();
    if (hasTasks() && taskCount() == mostEpisodes / rollouts)
        parameters.erase("episodes");
    return parameters;
}

const TaskRef *RunSettings::listedTaskOf(qint64 episode) const
{
    return tasks && episode / rollouts < std::ssize(*tasks) ? &(*tasks)[episode / rollouts] : nullptr;
}

TaskRef RunSettings::taskOf(qint64 episode) const
{
    const TaskRef *listed = listedTaskOf(episode);
    return listed ? *listed : TaskRef::ofSeed(seedOf(episode));
}

std::uint64_t RunSettings::seedOf(qint64 episode) const
{
    const TaskRef *task = listedTaskOf(episode);
    const auto index = static_cast<std::uint64_t>(task ? task->index : episode / rollouts);
    return task && task->split == seedSplit ? index : seed + index;
}

Json RunSettings::resetOf(qint64 episode) const
{
    Json arguments = reset;
    if (const TaskRef *task = listedTaskOf(episode))
        arguments.update(task->reset);
    return arguments;
}

QString RunSettings::captionOf(qint64 episode) const
{
    const TaskRef *task = listedTaskOf(episode);
    return (task && task->split != seedSplit ? "task " + task->id : compose("seed %1", seedOf(episode)))
           + (rollouts > 1 ? compose(", rollout %1 of %2", episode % rollouts + 1, rollouts) : QString());
}

void RunSettings::setTasks(TaskRefs chosen)
{
    episodes = std::ssize(chosen) * rollouts;
    tasks = std::make_shared<const TaskRefs>(std::move(chosen));
}

QString RunSettings::sizeText(qint64 episodesToPlay) const
{
    return compose("%1 of up to %2: up to %3 to %4, each with up to %5 of output. %6",
                   counted(episodesToPlay, "episode"), counted(maxSteps, "step"),
                   counted(episodesToPlay * maxSteps, "call"), policy.caption(),
                   counted(policy.maxTokens, "token"),
                   policy.tokenBudget > 0
                       ? compose("The run stops after %1 in all.", counted(policy.tokenBudget, "token"))
                       : QString("No token budget is set."));
}

QStringList RunSettings::differencesInPlay(const RunSettings &other) const
{
    const Json ours = toParameters();
    const Json theirs = other.toParameters();
    QStringList keys;
    for (const char *key :
         {"policy", "model", "seed", "max_steps", "reset", "query", "reuse_sessions", "rollouts", "split",
          "tasks", "prompt", "functions", "show_rewards", "temperature", "max_tokens"}) {
        if (!sameJson(member(ours, key), member(theirs, key)))
            keys.append(key);
    }
    return keys;
}

} // namespace es
