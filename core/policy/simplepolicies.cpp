#include "actionmaker.h"
#include "policy.h"
#include "recording.h"

#include "core/base/text.h"
#include "core/grid/levelsolver.h"
#include "core/schema/validator.h"

// The policies that answer at once.
namespace es {

namespace {

class RandomPolicy : public Policy
{
public:
    RandomPolicy(ActionMaker maker, bool takesFirst) : m_maker(std::move(maker)), m_takesFirst(takesFirst) {}

    void begin(const Rollout &rollout, const Json & /*result*/) override
    {
        m_maker.reseed(rollout.samplingSeed());
    }
    void observe(const Json & /*action*/, const Json & /*result*/) override {}

    void choose(const Json &result, const Callback<Choice> &done) override
    {
        Choice action =
            m_maker.next(member(result, "observation"),
                         m_takesFirst ? ActionMaker::Style::FirstLegal : ActionMaker::Style::Even);
        if (action)
            done(std::move(action));
        else
            done(fail(ErrorCode::Unsupported, "No action that fits the schema could be made up.",
                      "Use program:COMMAND for this environment."));
    }

private:
    ActionMaker m_maker;
    const bool m_takesFirst;
};

class ListPolicy : public Policy
{
public:
    ListPolicy(std::shared_ptr<const std::vector<Json>> actions, bool repeats)
        : m_actions(std::move(actions)), m_repeats(repeats)
    {
    }

    void begin(const Rollout & /*rollout*/, const Json & /*result*/) override { m_next = 0; }
    void observe(const Json & /*action*/, const Json & /*result*/) override { m_next += m_repeats ? 0 : 1; }

    void choose(const Json & /*result*/, const Callback<Choice> &done) override
    {
        done(m_next < m_actions->size() ? std::make_optional<Json>((*m_actions)[m_next]) : std::nullopt);
    }

private:
    const std::shared_ptr<const std::vector<Json>> m_actions;
    const bool m_repeats;
    std::size_t m_next = 0;
};

Result<> requireBestPlay(const Solution &solution)
{
    if (solution.isUnbounded)
        return fail(ErrorCode::Unsupported,
                    "This level has no best play, since some loop in it pays for ever.",
                    "Give it a max_steps.");
    if (solution.gaveUp)
        return fail(ErrorCode::Unsupported, "This level is too large to be solved within a few seconds.");
    return {};
}

class OptimalPolicy : public Policy
{
public:
    explicit OptimalPolicy(std::shared_ptr<const Strategy> strategy) : m_strategy(std::move(strategy)) {}

    explicit OptimalPolicy(std::shared_ptr<const grid::LevelSet> levels) : m_levels(std::move(levels)) {}

    void begin(const Rollout &rollout, const Json &result) override
    {
        m_ready = m_levels ? solveTask(rollout) : Result<>();
        if (m_ready)
            m_progress = m_strategy->startAt(cellOf(result));
    }

    void observe(const Json & /*action*/, const Json &result) override
    {
        if (m_ready)
            m_strategy->advance(m_progress, cellOf(result));
    }

    void choose(const Json & /*result*/, const Callback<Choice> &done) override
    {
        constexpr std::array names{"UP", "DOWN", "LEFT", "RIGHT"};
        if (!m_ready)
            return done(Failure(m_ready.error()));
        const Solution::Move move = m_strategy->moveAt(m_progress);
        if (move == Solution::Move::None)
            return done(fail(ErrorCode::Failed, "No play from this cell ends the episode."));
        done(std::make_optional<Json>({{"action", names.at(static_cast<std::size_t>(move))}}));
    }

private:
    static grid::Position cellOf(const Json &result)
    {
        const Json &observation = member(result, "observation");
        return {observation.value("x", 0), observation.value("y", 0)};
    }

    /// Without a split or an index, the server takes the first split, and a task by the seed.
    Result<> solveTask(const Rollout &rollout)
    {
        const auto named = std::ranges::find(m_levels->splits, stringOf(member(rollout.reset, "split")),
                                             &grid::LevelSet::Split::name);
        const auto &entries = (named == m_levels->splits.end() ? m_levels->splits.front() : *named).entries;
        const Json &given = member(rollout.reset, "index");
        const std::uint64_t index =
            given.is_number_integer() ? given.get<std::uint64_t>() : rollout.seed % entries.size();
        if (index >= entries.size())
            return fail(ErrorCode::Mismatch, "The set of levels no longer has this task.");
        m_strategy = std::make_shared<const Strategy>(entries[index].level);
        const Solution &solution = m_strategy->solution();
        // A run has no place to say, task by task, that the play may not be the best.
        if (solution.ignoresPickups || solution.ignoresStepLimit)
            return fail(ErrorCode::Unsupported, "This level is too large to be solved exactly.");
        return requireBestPlay(solution);
    }

    const std::shared_ptr<const grid::LevelSet> m_levels;
    std::shared_ptr<const Strategy> m_strategy;
    Result<> m_ready;
    Strategy::Progress m_progress;
};

/// Whether most random actions hold made-up text. Text in a rare optional field does not count.
bool makesUpText(ActionMaker maker, const Json &observation)
{
    constexpr int draws = 60;
    int madeUp = 0;
    for (int draw = 0; draw < draws; ++draw) {
        if (jsonText(maker.next(observation, ActionMaker::Style::Even).value_or(nullptr))
                .contains("envstudio_check"))
            ++madeUp;
    }
    return madeUp > draws / 2;
}

PreparedPolicy listPolicyOf(std::vector<Json> actions, bool repeats)
{
    return {[shared = std::make_shared<const std::vector<Json>>(std::move(actions)), repeats] {
        return std::make_unique<ListPolicy>(shared, repeats);
    }};
}

Result<PreparedPolicy> prepareSampling(const EnvSpec &envSpec, bool takesFirst)
{
    const ActionMaker maker(envSpec.description, ActionMaker::toolsOf(envSpec.tools), 0);
    if (!maker.hasSchema())
        return fail(ErrorCode::Unsupported, "The server publishes no schema to draw random actions from.",
                    "Use fixed:JSON or program:COMMAND.");
    PreparedPolicy prepared{
        [maker, takesFirst] { return std::make_unique<RandomPolicy>(maker, takesFirst); }};
    if (makesUpText(maker, envSpec.observation))
        prepared.warnings.append(
            "Random play fills free text with a stand-in word, so it may be no fair baseline.");
    return prepared;
}

} // namespace

Result<PreparedPolicy> prepareRandomPolicy(const PolicyRequest &request)
{
    return prepareSampling(request.envSpec, false);
}

/// Plays the first legal action wherever the observation lists some, and otherwise a random one.
Result<PreparedPolicy> prepareScriptedPolicy(const PolicyRequest &request)
{
    return prepareSampling(request.envSpec, true);
}

Result<PreparedPolicy> prepareFixedPolicy(const PolicyRequest &request)
{
    const Json action = parseJson(request.settings.argument()).value_or(nullptr);
    const SchemaDocument schema =
        SchemaDocument::compileOrOpen(member(request.envSpec.description.schemas, "action"));
    Json converted = action;
    if (const Violations wrong = validateLeniently(schema.root(), converted); !wrong.empty())
        return fail(ErrorCode::Usage,
                    compose("The fixed action does not fit the schema: %1.", describeViolations(wrong)));
    return listPolicyOf(std::vector<Json>(1, action), true);
}

Result<PreparedPolicy> prepareRecordedPolicy(const PolicyRequest &request)
{
    ES_ASSIGN_OR_RETURN(Recording recording, Recording::read(request.settings));
    return listPolicyOf(std::move(recording.actions), false);
}

Result<PreparedPolicy> prepareOptimalPolicy(const PolicyRequest &request)
{
    const EnvSpec &envSpec = request.envSpec;
    if (envSpec.levels)
        return PreparedPolicy{[levels = envSpec.levels] { return std::make_unique<OptimalPolicy>(levels); }};
    if (!envSpec.level)
        return fail(ErrorCode::Usage, "The optimal policy needs a grid level, whose rules it can read.",
                    "Name grid_world, a grid project or a level file.");
    const auto strategy = std::make_shared<const Strategy>(*envSpec.level);
    const Solution &solution = strategy->solution();
    ES_RETURN_IF_FAILED(requireBestPlay(solution));
    PreparedPolicy prepared{[strategy] { return std::make_unique<OptimalPolicy>(strategy); }};
    if (solution.ignoresPickups)
        prepared.warnings.append("The level has too many pick-ups to plan for, so better play may exist.");
    if (solution.ignoresStepLimit)
        prepared.warnings.append(
            "The level is too large to plan for its step limit, so better play may exist.");
    return prepared;
}

} // namespace es
