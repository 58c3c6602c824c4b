#pragma once

#include "timeline.h"

namespace es {

/// Two episodes with one cursor, and how they differ there.
class Comparison : public QObject
{
    Q_OBJECT

public:
    static constexpr std::size_t mostDifferences = 200;
    enum class Search { Running, Found, NothingMore, NothingAtAll };

    explicit Comparison(Settings &settings);

    /// Shows the two episodes, and moves the cursor to their first difference.
    void open(SharedEpisode left, SharedEpisode right);
    Timeline &left() { return m_left; }
    Timeline &right() { return m_right; }

    /// When the cursor is past the end of the shorter episode, that episode shows its last turn.
    int cursor() const { return m_cursor; }
    int turnCount() const { return std::max(m_left.turnCount(), m_right.turnCount()); }
    void setCursor(int index);
    /// Moves to the next difference in `direction`, which is 1 or -1.
    void findDifference(int direction) { search(m_cursor + direction, direction); }

    /// The rules of the left episode's environment. Setting them moves to the first difference again.
    IgnoreRules ignored() { return m_left.preferences().ignored(); }
    void setIgnored(const IgnoreRules &rules);

    Search lastSearch() const { return m_search; }
    const std::vector<Difference> &differencesAtCursor() const { return m_differences; }

signals:
    void changed();

private:
    void search(int from, int direction);

    Timeline m_left;
    Timeline m_right;
    int m_cursor = 0;
    Search m_search = Search::Found;
    std::vector<Difference> m_differences;
    LatestOnly m_searching{this};
    LatestOnly m_comparing{this};
};

} // namespace es
