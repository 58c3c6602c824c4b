#include "puzzlesolver.h"

#include <cmath>
#include <deque>
#include <unordered_map>

namespace es {
namespace {

using grid::Situation;

/// Numbers situations in the order in which they are found, and queues them.
class SituationQueue
{
public:
    int add(const grid::Level &level, const Situation &situation)
    {
        // The keys in hand and the open targets follow from these.
        std::u32string key =
            static_cast<char32_t>(level.indexOf(situation.agent)) + situation.boxes + situation.emptied;
        m_size += key.size();
        const auto [entry, isNew] = m_numbers.try_emplace(std::move(key), static_cast<int>(m_numbers.size()));
        if (isNew)
            waiting.push_back(situation);
        return entry->second;
    }

    bool isFull() const
    {
        return m_numbers.size() > PuzzleGraph::mostSituations || m_size > 100 * PuzzleGraph::mostSituations;
    }
    Situation take()
    {
        Situation first = std::move(waiting.front());
        waiting.pop_front();
        return first;
    }

    std::deque<Situation> waiting;

private:
    std::unordered_map<std::u32string, int> m_numbers;
    /// The total length of the keys looked up. Limiting it bounds the time for a level with hundreds of
    /// boxes.
    std::size_t m_size = 0;
};

/// A box in a corner never moves again, so a level that needs every box is then lost.
bool hasCorneredBox(const grid::Level &level, const Situation &situation)
{
    return std::ranges::any_of(situation.boxes, [&](char32_t cell) {
        const grid::Position box{static_cast<int>(cell) / level.columns,
                                 static_cast<int>(cell) % level.columns};
        const auto isWall = [&](int down, int across) {
            const grid::Position at{box.row + down, box.column + across};
            return !level.contains(at) || level.tile(at).kind == grid::Kind::Wall;
        };
        return situation.tileAt(level, box).kind == grid::Kind::Box && (isWall(-1, 0) || isWall(1, 0))
               && (isWall(0, -1) || isWall(0, 1));
    });
}

} // namespace

std::optional<int> PuzzleGraph::shortestWin(const grid::Level &level, grid::Position start)
{
    const auto count = [&](grid::Kind kind) {
        return std::ranges::count(level.tiles, kind, &grid::Tile::kind);
    };
    const bool needsEveryBox =
        count(grid::Kind::Goal) == 0 && count(grid::Kind::Box) <= count(grid::Kind::Target);
    // Pick-ups would multiply the situations, and open no way unless a box is to go there.
    grid::Level bare = level;
    for (grid::Tile &tile : bare.tiles)
        tile.kind = tile.kind == grid::Kind::Pickup && !level.hasTargets() ? grid::Kind::Floor : tile.kind;
    SituationQueue queue;
    queue.add(bare, {bare, start});
    for (int steps = 1; !queue.waiting.empty(); ++steps) {
        for (std::size_t left = queue.waiting.size(); left > 0; --left) {
            const Situation situation = queue.take();
            for (int way = 0; way < 4; ++way) {
                Situation next = situation;
                const grid::Outcome outcome = grid::move(bare, next, static_cast<grid::Direction>(way));
                if (outcome.wins)
                    return steps;
                if (!outcome.endsEpisode && !(needsEveryBox && hasCorneredBox(bare, next)))
                    queue.add(bare, next);
            }
            if (queue.isFull())
                return std::nullopt;
        }
    }
    return -1;
}

PuzzleGraph::PuzzleGraph(const grid::Level &level) : m_level(level), m_untouched(level.tiles.size(), -1)
{
    const Situation first(level, {});
    SituationQueue queue;
    for (const grid::Position start : level.starts)
        queue.add(level, {level, start});
    while (!queue.waiting.empty() && !queue.isFull()) {
        const Situation situation = queue.take();
        if (situation.emptied.empty() && situation.boxes == first.boxes)
            m_untouched[level.indexOf(situation.agent)] = static_cast<int>(m_edges.size());
        for (int way = 0; Edge & edge : m_edges.emplace_back()) {
            Situation next = situation;
            const grid::Outcome outcome = grid::move(level, next, static_cast<grid::Direction>(way++));
            edge = {outcome.endsEpisode ? endOfEpisode : queue.add(level, next),
                    static_cast<int>(level.indexOf(next.agent)), outcome.reward};
        }
    }
    m_isWhole = queue.waiting.empty();
}

Solution PuzzleGraph::solve(std::vector<std::vector<Solution::Move>> &tables) const
{
    const auto count = static_cast<double>(m_edges.size());
    const bool hasLimit =
        m_level.maxSteps > 0 && count * static_cast<double>(m_level.maxSteps) <= solverBudget;
    Solution solution{std::vector(m_level.tiles.size(), std::nan("")),
                      std::vector(m_level.tiles.size(), Solution::Move::None)};
    solution.ignoresStepLimit = m_level.maxSteps > 0 && !hasLimit;
    solution.gaveUp = !m_isWhole;
    if (!m_isWhole)
        return solution;

    // Without a limit, only play that ends the episode counts. So values rise from far below, and a move that
    // only puts off the end changes nothing.
    constexpr double lost = -1e9;
    std::vector values(m_edges.size(), hasLimit ? 0.0 : lost);
    std::vector moves(m_edges.size(), Solution::Move::None);
    double change = 1;
    const auto mostSweeps = hasLimit ? m_level.maxSteps : static_cast<std::int64_t>(solverBudget / count);
    for (std::int64_t sweep = 0; change > 1e-7 && sweep < mostSweeps; ++sweep) {
        const std::vector<double> before = hasLimit ? values : std::vector<double>();
        const std::vector<double> &later = hasLimit ? before : values;
        change = 0;
        for (std::size_t situation = m_edges.size(); situation-- > 0;) {
            std::array<double, 4> going{};
            std::ranges::transform(m_edges[situation], going.begin(), [&](const Edge &edge) {
                return edge.reward + (edge.next == endOfEpisode ? 0 : later[edge.next]);
            });
            const double best =
                std::max(chooseMove(going, m_level.slip, moves[situation]), hasLimit ? -HUGE_VAL : lost);
            change = std::max(change, std::abs(best - later[situation]));
            values[situation] = best;
        }
        if (hasLimit)
            tables.push_back(moves);
    }
    if (!hasLimit)
        tables.push_back(moves);
    solution.gaveUp = !hasLimit && change > 1e-7;
    for (std::size_t cell = 0; cell < m_untouched.size() && !solution.gaveUp; ++cell) {
        // A chance of never ending shows as a share of `lost`.
        if (const int situation = m_untouched[cell];
            situation >= 0 && (hasLimit || values[situation] > -count * 100 - 1e4)) {
            solution.values[cell] = values[situation];
            solution.moves[cell] = moves[situation];
        }
    }
    return solution;
}

int PuzzleGraph::after(int situation, std::size_t cell) const
{
    const std::array<Edge, 4> &edges = m_edges.at(situation);
    const auto *taken = std::ranges::find(edges, static_cast<int>(cell), &Edge::cell);
    return taken == edges.end() || taken->next == endOfEpisode ? situation : taken->next;
}

} // namespace es
