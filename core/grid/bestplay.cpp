#include "bestplay.h"

#include "core/base/text.h"
#include "envs/grid/rules.h"

#include <QRandomGenerator>

namespace es {
namespace {

/// Plays one episode, which takes its steps from `budget`. Returns how it is lost, or nothing if it is won or
/// cannot be played out.
QString lossFrom(const grid::Level &level, const Strategy &strategy, grid::Position start,
                 QRandomGenerator &random, qint64 &budget)
{
    const bool hasLimit = level.maxSteps > 0 && !strategy.solution().ignoresStepLimit;
    grid::Situation situation(level, start);
    Strategy::Progress progress = strategy.startAt(start);
    while (!hasLimit || progress.steps < level.maxSteps) {
        const Solution::Move chosen = strategy.moveAt(progress);
        if (chosen == Solution::Move::None || --budget < 0)
            return {};
        auto way = static_cast<grid::Direction>(chosen);
        if (random.generateDouble() < level.slip)
            way = grid::sidewaysOf(way)[random.bounded(2)];
        const grid::Outcome outcome = grid::move(level, situation, way);
        if (outcome.wins)
            return {};
        if (outcome.endsEpisode)
            return compose("ends at row %1, column %2", situation.agent.row, situation.agent.column);
        strategy.advance(progress, situation.agent);
    }
    return "waits until it is cut off";
}

} // namespace

QString losingBestPlayIn(const grid::Level &level, const Strategy &strategy)
{
    if (const Solution &solution = strategy.solution();
        solution.ignoresPickups || solution.isUnbounded || solution.gaveUp)
        return {};
    const int tries = level.slip > 0 ? 1000 : 1;
    qint64 budget = 2'000'000;
    QRandomGenerator random(1);
    for (const grid::Position start : level.starts) {
        QString loss = lossFrom(level, strategy, start, random, budget);
        for (int count = 1; count < tries && !loss.isEmpty(); ++count)
            loss = lossFrom(level, strategy, start, random, budget);
        if (!loss.isEmpty())
            return compose("Winning does not pay: the best play %1.", loss);
    }
    // Without a limit the solver counts only play that ends, but a trainer cuts an episode off.
    const auto costs = [&](grid::Position start) {
        return strategy.solution().values[level.indexOf(start)] < 0;
    };
    if (level.maxSteps > 0 || std::ranges::none_of(level.starts, costs))
        return {};
    grid::Level limited = level;
    limited.maxSteps = 1000;
    return losingBestPlayIn(limited, Strategy(limited));
}

} // namespace es
