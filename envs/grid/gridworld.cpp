#include "gridworld.h"

#include <envstudio/sdk.h>

#include <unordered_set>

namespace es::grid {

using envstudio::Random;

enum class Direction { Up, Down, Left, Right };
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

struct Metadata
{
    std::optional<bool> truncated;

    void declare(auto &field) { field("truncated", truncated, {.omitIfEmpty = true}); }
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

class GridWorld
{
public:
    using Step = envstudio::Step<Observation, Metadata>;

    static constexpr envstudio::Info info{
        .name = "grid_world",
        .description = "Walk across a grid to the goal, in as few steps as you can.",
        .shortSteps = true,
    };

    explicit GridWorld(const Level &level) : m_level(level) {}

    Step reset(const envstudio::NoFields & /*arguments*/, Random &random)
    {
        m_agent = random.pick(m_level.starts);
        m_collected.clear();
        m_steps = 0;
        return {{m_agent, "Find the goal"}, 0.0};
    }

    Step step(const Action &action, Random &random)
    {
        const bool slipped = m_level.slip > 0.0 && random.chance(m_level.slip);
        Step result = move(slipped ? sideways(action.direction, random) : action.direction);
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
        State state{m_agent, {}};
        for (int row = 0; row < m_level.rows; ++row) {
            std::vector<Kind> &kinds = state.grid.emplace_back();
            for (int column = 0; column < m_level.columns; ++column)
                kinds.push_back(tile({row, column}).kind);
        }
        return state;
    }

private:
    static Direction sideways(Direction intended, Random &random)
    {
        const bool vertical = intended == Direction::Up || intended == Direction::Down;
        return random.pick(vertical ? std::array{Direction::Left, Direction::Right}
                                    : std::array{Direction::Up, Direction::Down});
    }

    Tile tile(Position at) const
    {
        const Tile &drawn = m_level.tile(at);
        if (drawn.kind == Kind::Pickup && m_collected.contains(m_level.indexOf(at)))
            return {Kind::Floor, m_level.stepReward};
        return drawn;
    }

    Step move(Direction direction)
    {
        constexpr std::array<Position, 4> offsets{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
        constexpr std::array messages{"Keep going", "Blocked by a wall", "Hit a hazard", "Got a pick-up",
                                      "Goal reached"};
        const Position offset = offsets[static_cast<std::size_t>(direction)];
        const Position next{m_agent.row + offset.row, m_agent.column + offset.column};
        if (!m_level.contains(next))
            return {{m_agent, "At the edge"}, m_level.edgeReward};

        const Tile entered = tile(next);
        if (entered.kind != Kind::Wall)
            m_agent = next;
        if (entered.kind == Kind::Pickup)
            m_collected.insert(m_level.indexOf(next));
        return {
            {m_agent, messages[static_cast<std::size_t>(entered.kind)]}, entered.reward, entered.endsEpisode};
    }

    const Level &m_level;
    Position m_agent;
    // Sessions share the level, so that a thousand of them on a large map stay small.
    std::unordered_set<std::size_t> m_collected;
    std::int64_t m_steps = 0;
};

es_environment table(const Level *level)
{
    return envstudio::environmentTable<GridWorld>(level);
}

} // namespace es::grid
