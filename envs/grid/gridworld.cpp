#include "gridworld.h"

#include "rules.h"

#include <envstudio/sdk.h>

namespace es::grid {

using envstudio::Random;

constexpr auto choices(Direction)
{
    return std::array{"UP", "DOWN", "LEFT", "RIGHT"};
}

struct Action
{
    Direction direction = Direction::Up;

    void declare(auto &field) { field("action", direction, {.about = "Where to move"}); }
};

struct Observation
{
    Position agent;
    std::string message;

    void declare(auto &field)
    {
        field("x", agent.row, {.about = "The agent's row, from 0 at the top"});
        field("y", agent.column, {.about = "The agent's column, from 0 at the left"});
        field("message", message, {.about = "What just happened"});
    }
};

/// For a level that shows its map or has keys. Any other keeps the schema of OpenEnv's grid_world.
struct FullObservation : Observation
{
    std::optional<std::string> map = {};
    std::optional<int> keys = {};

    void declare(auto &field)
    {
        Observation::declare(field);
        field("map", map, {.about = "The map as text, with @ for the agent", .omitIfEmpty = true});
        field("keys", keys, {.about = "How many keys the agent holds", .omitIfEmpty = true});
    }
};

struct Metadata
{
    std::optional<bool> truncated;
    std::optional<bool> solved;

    void declare(auto &field)
    {
        field("truncated", truncated, {.omitIfEmpty = true});
        field("solved", solved, {.omitIfEmpty = true});
    }
};

struct State
{
    Position agent;
    std::vector<std::vector<Kind>> grid;

    void declare(auto &field)
    {
        field("agent_x", agent.row, {.about = "The agent's row"});
        field("agent_y", agent.column, {.about = "The agent's column"});
        field("grid", grid, {.about = "The layout, as grid[row][column]"});
    }
};

template<typename Seen>
class GridWorld
{
public:
    using Step = envstudio::Step<Seen, Metadata>;

    static constexpr envstudio::Info info{
        .name = "grid_world",
        .description = "Walk across a grid to the goal, in as few steps as you can.",
        .shortSteps = true,
    };

    explicit GridWorld(const Level &level, bool isTask = false)
        : m_level(level),
          m_start(level, {}),
          m_hasKeys(level.has(Kind::Key)),
          m_saysSolved(isTask || level.hasTargets())
    {
    }

    Step reset(const envstudio::NoFields & /*arguments*/, Random &random)
    {
        m_now = m_start;
        m_now.agent = random.pick(m_level.starts);
        m_steps = 0;
        const std::string aim = m_start.openTargets > 0 ? "Push a box onto every target" : "Find the goal";
        return {observe(m_level.sight > 0 ? aim + ". " + mapLegend(m_level) : aim), 0.0};
    }

    Step step(const Action &action, Random &random)
    {
        const bool slipped = m_level.slip > 0.0 && random.chance(m_level.slip);
        const Outcome outcome =
            move(m_level, m_now, slipped ? random.pick(sidewaysOf(action.direction)) : action.direction);
        Step result{observe(outcome.message), outcome.reward, outcome.endsEpisode};
        if (m_saysSolved)
            result.metadata.solved = outcome.wins && outcome.endsEpisode;
        if (slipped)
            result.observation.message.insert(0, "Slipped. ");
        if (++m_steps == m_level.maxSteps && !result.done) {
            result.observation.message = "Out of steps";
            result.done = true;
            result.metadata.truncated = true;
        }
        return result;
    }

    State state() const
    {
        State state{m_now.agent, {}};
        for (int row = 0; row < m_level.rows; ++row) {
            std::vector<Kind> &kinds = state.grid.emplace_back();
            for (int column = 0; column < m_level.columns; ++column)
                kinds.push_back(m_now.tileAt(m_level, {row, column}).kind);
        }
        return state;
    }

private:
    Seen observe(const std::string &message) const
    {
        Seen seen;
        seen.agent = m_now.agent;
        seen.message = message;
        if constexpr (std::is_same_v<Seen, FullObservation>) {
            seen.map = m_level.sight > 0 ? std::optional(mapText(m_level, m_now)) : std::nullopt;
            seen.keys = m_hasKeys ? std::optional(m_now.keys) : std::nullopt;
        }
        return seen;
    }

    const Level &m_level;
    const Situation m_start;
    const bool m_hasKeys;
    const bool m_saysSolved;
    Situation m_now;
    std::int64_t m_steps = 0;
};

/// The host gives these with every reset of an environment that lists tasks.
struct TaskChoice
{
    std::string split;
    int index = 0;

    void declare(auto &field)
    {
        field("split", split);
        field("index", index);
    }
};

class GridTasks
{
public:
    using World = GridWorld<FullObservation>;

    static constexpr envstudio::Info info = World::info;

    explicit GridTasks(const LevelSet &levels) : m_levels(levels) {}

    World::Step reset(const TaskChoice &task, Random &random)
    {
        const auto split = std::ranges::find(m_levels.splits, task.split, &LevelSet::Split::name);
        m_world.emplace(m_levels.splits.at(split - m_levels.splits.begin()).entries.at(task.index).level,
                        true);
        return m_world->reset({}, random);
    }

    World::Step step(const Action &action, Random &random) { return m_world->step(action, random); }
    State state() const { return m_world ? m_world->state() : State(); }

private:
    const LevelSet &m_levels;
    std::optional<World> m_world;
};

es_environment table(const LevelSet *levels)
{
    return envstudio::environmentTable<GridTasks>(levels);
}

es_environment table(const Level *level)
{
    return level->sight > 0 || level->has(Kind::Key)
               ? envstudio::environmentTable<GridWorld<FullObservation>>(level)
               : envstudio::environmentTable<GridWorld<Observation>>(level);
}

} // namespace es::grid
