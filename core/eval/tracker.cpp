#include "tracker.h"

#include "core/shapes/gridscene.h"
#include "core/shapes/winning.h"

namespace es {
namespace {

class GridTracker : public EpisodeTracker
{
public:
    /// Without the level, the grid may change from one episode to the next, so the first one's goal is not
    /// used.
    GridTracker(GridScene scene, bool hasLevel)
        : m_scene(std::move(scene)),
          m_knowsGoal(hasLevel && std::ranges::count(m_scene.cells, grid::Kind::Goal) > 0
                      && std::ranges::count(m_scene.cells, grid::Kind::Target) == 0),
          m_visits(m_scene.cells.size())
    {
    }

    void observe(const Json &result, const Json &state, Outcome &outcome) override
    {
        if (!m_knowsGoal)
            EpisodeTracker::observe(result, state, outcome);
        const Json &observation = member(result, "observation");
        const std::optional<int> row =
            gridIndex(state.is_null() ? member(observation, "x") : member(state, "agent_x"));
        const std::optional<int> column =
            gridIndex(state.is_null() ? member(observation, "y") : member(state, "agent_y"));
        if (!row || !column || *row >= m_scene.rows || *column >= m_scene.columns)
            return;
        const int cell = *row * m_scene.columns + *column;
        if (m_visits[cell]++ == 0)
            m_visited.push_back(cell);
        if (m_knowsGoal)
            outcome.isWon = m_scene.cells[cell] == grid::Kind::Goal;
    }

    void finish(const Json &state, Outcome &outcome) override
    {
        if (m_knowsGoal)
            outcome.signal = Outcome::Signal::Goal;
        else
            EpisodeTracker::finish(state, outcome);
        for (const int cell : std::exchange(m_visited, {})) {
            const int count = std::exchange(m_visits[cell], 0);
            if (outcome.isFinished())
                outcome.visits.insert(outcome.visits.end(), {cell, count});
        }
    }

private:
    const GridScene m_scene;
    const bool m_knowsGoal;
    std::vector<int> m_visits;
    std::vector<int> m_visited;
};

} // namespace

std::unique_ptr<EpisodeTracker> EpisodeTracker::create(const RunHeader &header)
{
    if (std::optional<GridScene> scene = gridScene(header.scene))
        return std::make_unique<GridTracker>(std::move(*scene), !header.level.isEmpty());
    return std::make_unique<EpisodeTracker>();
}

void EpisodeTracker::observe(const Json &result, const Json & /*state*/, Outcome &outcome)
{
    using enum Outcome::Signal;
    const std::optional<SuccessFlag> flag = outcome.steps > 0 ? successFlagIn(result) : std::nullopt;
    if (!flag || outcome.signal == UnsoundFlag)
        return;
    // A flag that is set while the episode goes on, or with no reward, is about the last action only.
    const bool isUnsound = flag->isDoubtful || (flag->isSet && member(result, "done") != true);
    outcome.signal = isUnsound ? UnsoundFlag : Flag;
    outcome.isWon = flag->isSet && !isUnsound;
}

void EpisodeTracker::finish(const Json &state, Outcome &outcome)
{
    if (const std::optional<bool> onGoal = standsOnGoal(state)) {
        outcome.signal = Outcome::Signal::Goal;
        outcome.isWon = *onGoal;
    }
}

} // namespace es
