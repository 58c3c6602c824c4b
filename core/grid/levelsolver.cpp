#include "levelsolver.h"

#include "puzzlesolver.h"

#include "envs/grid/rules.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <utility>

namespace es {
namespace {

using grid::Kind;
using grid::Level;
using Move = Solution::Move;

constexpr double tolerance = 1e-9;
constexpr double noValue = std::numeric_limits<double>::quiet_NaN();
constexpr int offMap = -1;

std::array<int, 4> neighboursOf(const Level &level, int cell)
{
    const int column = cell % level.columns;
    return {cell >= level.columns ? cell - level.columns : offMap,
            cell + level.columns < std::ssize(level.tiles) ? cell + level.columns : offMap,
            column > 0 ? cell - 1 : offMap, column + 1 < level.columns ? cell + 1 : offMap};
}

bool canStandOn(const grid::Tile &tile)
{
    return tile.kind != Kind::Wall && !tile.endsEpisode;
}

/// The cells that the agent can stand on and that lead to a wanted one, the nearest first, and their
/// distances.
std::pair<std::vector<int>, std::vector<int>>
spreadFrom(const Level &level, const std::function<bool(const grid::Tile &)> &isWanted)
{
    std::vector<int> distances(level.tiles.size(), -1);
    std::vector<int> order;
    for (int cell = 0; cell < std::ssize(level.tiles); ++cell) {
        if (isWanted(level.tiles[cell])) {
            distances[cell] = 0;
            order.push_back(cell);
        }
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
        for (const int cell : neighboursOf(level, order[next])) {
            if (cell != offMap && distances[cell] < 0 && canStandOn(level.tiles[cell])) {
                distances[cell] = distances[order[next]] + 1;
                order.push_back(cell);
            }
        }
    }
    std::erase_if(order, [&](int cell) { return !canStandOn(level.tiles[cell]); });
    return {order, distances};
}

/// A state is a cell and the set of pick-ups that have been taken.
class ValueIteration
{
public:
    using MoveTables = std::vector<std::vector<Move>>;

    /// `tables` gets the moves for each number of steps that are left.
    ValueIteration(const Level &level, MoveTables &tables)
        : m_level(level), m_tables(tables), m_bits(level.tiles.size(), 0)
    {
        constexpr double mostStates = 4e5;
        const auto isPickup = [](const grid::Tile &tile) {
            return tile.kind == Kind::Pickup && !tile.endsEpisode;
        };
        const auto count = static_cast<int>(std::ranges::count_if(level.tiles, isPickup));
        m_solution.ignoresPickups =
            count > 0 && std::ldexp(static_cast<double>(level.tiles.size()), count) > mostStates;
        for (std::size_t cell = 0; cell < level.tiles.size(); ++cell) {
            m_neighbours.push_back(neighboursOf(level, static_cast<int>(cell)));
            if (isPickup(level.tiles[cell]) && !m_solution.ignoresPickups)
                m_bits[cell] = std::exchange(m_sets, m_sets * 2);
        }
        m_values.assign(m_sets * level.tiles.size(), 0.0);
        m_moves.assign(m_values.size(), Move::None);
    }

    Solution solve()
    {
        const bool hasLimit = m_level.maxSteps > 0;
        if (hasLimit
            && static_cast<double>(m_values.size()) * static_cast<double>(m_level.maxSteps) <= solverBudget) {
            solveWithinLimit();
        } else {
            m_solution.ignoresStepLimit = hasLimit;
            solveWithoutLimit();
            m_tables.push_back(m_moves);
        }

        m_solution.values.assign(m_level.tiles.size(), noValue);
        m_solution.moves.assign(m_level.tiles.size(), Move::None);
        for (std::size_t cell = 0;
             cell < m_level.tiles.size() && !m_solution.isUnbounded && !m_solution.gaveUp; ++cell) {
            // Standing on a pick-up means having taken it.
            const std::size_t state = stateOf(m_bits[cell], cell);
            m_solution.moves[cell] = m_moves[state];
            m_solution.values[cell] = m_moves[state] == Move::None ? noValue : m_values[state];
        }
        return std::move(m_solution);
    }

    const std::vector<std::size_t> &bits() const { return m_bits; }

private:
    std::size_t stateOf(std::size_t taken, std::size_t cell) const
    {
        return taken * m_level.tiles.size() + cell;
    }

    double rewardOf(std::size_t taken, int cell) const
    {
        const grid::Tile &tile = m_level.tiles[cell];
        const bool isEmpty = tile.kind == Kind::Pickup && !tile.endsEpisode && (m_bits[cell] & ~taken) == 0;
        return isEmpty ? m_level.stepReward : tile.reward;
    }

    /// Returns by how much the state's value has changed.
    double update(std::size_t taken, int cell, const std::vector<double> &later)
    {
        const std::size_t state = stateOf(taken, cell);
        std::array<double, 4> going{};
        for (std::size_t way = 0; way < going.size(); ++way) {
            const int next = m_neighbours[cell][way];
            if (next == offMap)
                going[way] = m_level.edgeReward + later[state];
            else if (m_level.tiles[next].endsEpisode)
                going[way] = m_level.tiles[next].reward;
            else
                going[way] =
                    rewardOf(taken, next)
                    + later[m_level.tiles[next].kind == Kind::Wall ? state
                                                                   : stateOf(taken | m_bits[next], next)];
        }
        const double best = chooseMove(going, m_level.slip, m_moves[state]);
        const double change = std::abs(best - later[state]);
        m_values[state] = best;
        return change;
    }

    void solveWithinLimit()
    {
        double change = 1;
        for (std::int64_t step = 0; step < m_level.maxSteps && change > tolerance; ++step) {
            const std::vector<double> later = m_values;
            change = 0;
            for (std::size_t taken = 0; taken < m_sets; ++taken) {
                for (int cell = 0; cell < std::ssize(m_level.tiles); ++cell)
                    change =
                        std::max(change, canStandOn(m_level.tiles[cell]) ? update(taken, cell, later) : 0.0);
            }
            m_tables.push_back(m_moves);
        }
    }

    void solveWithoutLimit()
    {
        const std::vector<int> order = spreadFrom(m_level, &grid::Tile::endsEpisode).first;
        double largestReward = std::max(std::abs(m_level.stepReward), std::abs(m_level.edgeReward));
        for (const grid::Tile &tile : m_level.tiles)
            largestReward = std::max(largestReward, std::abs(tile.reward));
        // From below, so that standing still for ever never looks like an answer.
        std::ranges::fill(m_values, -100 * (largestReward + 1) * static_cast<double>(m_level.tiles.size()));
        double updates = 0;
        for (std::size_t taken = m_sets; taken-- > 0 && updates <= solverBudget;) {
            double change = 1;
            for (int sweep = 0; change > 1e-7 && updates <= solverBudget; ++sweep) {
                change = 0;
                for (std::size_t index = 0; index < order.size(); ++index)
                    change = std::max(
                        change,
                        update(taken, order[sweep % 2 == 0 ? index : order.size() - 1 - index], m_values));
                updates += static_cast<double>(order.size()) + 1;
            }
        }
        m_solution.isUnbounded = updates > solverBudget && paysForEver();
        m_solution.gaveUp = updates > solverBudget && !m_solution.isUnbounded;
    }

    bool paysForEver() const
    {
        return m_level.stepReward > 0 || m_level.edgeReward > 0
               || std::ranges::any_of(m_level.tiles, [](const grid::Tile &tile) {
                      return tile.reward > 0 && !tile.endsEpisode && tile.kind != Kind::Pickup;
                  });
    }

    const Level &m_level;
    MoveTables &m_tables;
    std::vector<std::array<int, 4>> m_neighbours;
    /// By cell: its pick-up's place in a set, or 0.
    std::vector<std::size_t> m_bits;
    std::size_t m_sets = 1;
    std::vector<double> m_values;
    std::vector<Move> m_moves;
    Solution m_solution;
};

} // namespace

double chooseMove(const std::array<double, 4> &going, double slip, Move &move)
{
    std::array<double, 4> trying{};
    for (std::size_t way = 0; way < trying.size(); ++way) {
        const auto [one, other] = grid::sidewaysOf(static_cast<grid::Direction>(way));
        const double slipping = going[static_cast<std::size_t>(one)] + going[static_cast<std::size_t>(other)];
        trying[way] = (1 - slip) * going[way] + slip / 2 * slipping;
    }
    const auto *best = std::ranges::max_element(trying);
    if (move == Move::None || *best > trying[static_cast<std::size_t>(move)] + tolerance)
        move = static_cast<Move>(best - trying.begin());
    return *best;
}

QString lonePortalIn(const Level &level)
{
    std::map<char32_t, int> counts;
    for (const grid::Tile &tile : level.tiles)
        counts[tile.sign] += tile.kind == Kind::Portal ? 1 : 0;
    const auto lone = std::ranges::find_if(counts, [](const auto &count) { return count.second == 1; });
    return lone == counts.end() ? QString()
                                : QString("The portal %1 has no partner, so it leads nowhere.")
                                      .arg(QString::fromUcs4(&lone->first, 1));
}

Reach reachOf(const Level &level)
{
    if (level.isPuzzle()) {
        Reach reach{level.has(Kind::Goal) || level.has(Kind::Target)};
        for (std::size_t start = 0; start < level.starts.size() && reach.hasGoal && !reach.gaveUp; ++start) {
            const std::optional<int> steps = PuzzleGraph::shortestWin(level, level.starts[start]);
            reach.gaveUp = !steps;
            reach.strandedStarts += steps == -1 ? 1 : 0;
            reach.longestWay = std::max(reach.longestWay, steps.value_or(0));
        }
        return reach;
    }
    const auto isGoal = [](const grid::Tile &tile) { return tile.kind == Kind::Goal; };
    const std::vector<int> distances = spreadFrom(level, isGoal).second;
    Reach reach{std::ranges::any_of(level.tiles, isGoal)};
    for (const grid::Position start : level.starts) {
        reach.strandedStarts += static_cast<int>(distances[level.indexOf(start)] < 0);
        reach.longestWay = std::max(reach.longestWay, distances[level.indexOf(start)]);
    }
    return reach;
}

Strategy::Strategy(Level level) : m_level(std::move(level))
{
    if (m_level.isPuzzle()) {
        m_puzzle = std::make_shared<const PuzzleGraph>(m_level);
        m_solution = m_puzzle->solve(m_moves);
        return;
    }
    ValueIteration iteration(m_level, m_moves);
    m_solution = iteration.solve();
    m_bits = iteration.bits();
}

Strategy::Progress Strategy::startAt(grid::Position cell) const
{
    const auto start = std::ranges::find(m_level.starts, cell);
    return {cell, m_puzzle && start != m_level.starts.end()
                      ? static_cast<std::size_t>(start - m_level.starts.begin())
                      : 0};
}

void Strategy::advance(Progress &progress, grid::Position cell) const
{
    progress.cell = cell;
    if (m_puzzle)
        progress.taken = m_puzzle->after(static_cast<int>(progress.taken), m_level.indexOf(cell));
    else if (m_level.contains(cell))
        progress.taken |= m_bits[m_level.indexOf(cell)];
    ++progress.steps;
}

Move Strategy::moveAt(const Progress &progress) const
{
    if (!m_level.contains(progress.cell))
        return Move::None;
    const std::int64_t left =
        std::clamp<std::int64_t>(m_level.maxSteps - progress.steps, 1, std::ssize(m_moves));
    return m_moves[left - 1][m_puzzle
                                 ? progress.taken
                                 : progress.taken * m_level.tiles.size() + m_level.indexOf(progress.cell)];
}

} // namespace es
