#include "comparison.h"

namespace es {

Comparison::Comparison(Settings &settings) : m_left(settings), m_right(settings) {}

void Comparison::open(SharedEpisode left, SharedEpisode right)
{
    m_left.show(std::move(left), Timeline::Source::Saved);
    m_right.show(std::move(right), Timeline::Source::Saved);
    setCursor(0);
    search(0, 1);
}

void Comparison::setCursor(int index)
{
    m_searching.cancel();
    m_search = Search::Found;
    m_cursor = std::clamp(index, 0, std::max(0, turnCount() - 1));
    qint64 bytes = 0;
    for (Timeline *side : {&m_left, &m_right}) {
        side->setCursor(m_cursor);
        bytes += side->cursor() < 0 ? 0 : side->episode()->bytesOf(side->cursor());
    }
    m_comparing.run(
        bytes > heavyBytes,
        [left = m_left.episode(), right = m_right.episode(), index = m_cursor, rules = ignored()] {
            const auto turnOf = [index](const Episode &episode) {
                return index < episode.turnCount() ? episode.turn(index) : Turn();
            };
            return differences(turnOf(*left), turnOf(*right), rules, mostDifferences);
        },
        [this](std::vector<Difference> found) {
            m_differences = std::move(found);
            emit changed();
        });
}

void Comparison::setIgnored(const IgnoreRules &rules)
{
    m_left.preferences().setIgnored(rules);
    setCursor(m_cursor);
    search(0, 1);
}

void Comparison::search(int from, int direction)
{
    m_search = Search::Running;
    emit changed();
    m_searching.cancel();
    m_searching.run(
        true,
        [left = m_left.episode(), right = m_right.episode(), rules = ignored(), from, direction] {
            return findDifferentTurn(*left, *right, rules, from, direction);
        },
        [this, isWhole = from == 0 && direction > 0](std::optional<int> found) {
            if (found)
                return setCursor(*found);
            m_search = isWhole ? Search::NothingAtAll : Search::NothingMore;
            emit changed();
        });
}

} // namespace es
