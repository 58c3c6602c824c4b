#pragma once

#include "core/base/limits.h"

#include <limits>
#include <memory>
#include <optional>
#include <string>

namespace es {

inline constexpr double noNumber = std::numeric_limits<double>::quiet_NaN();

/// A line wraps a reply, which may be nested to the limit, in a few more levels.
inline constexpr int lineNesting = limits::nesting + 4;

/// What an episode's list of steps and its plot need of a turn.
struct TurnFacts
{
    qint64 step = 0;
    double milliseconds = 0.0;
    /// The turn's reward, or noNumber if it has none.
    double reward = noNumber;
    /// The sum of the steps' rewards so far. A reset's reward does not count.
    double total = noNumber;
    bool done = false;
};

/// Picks values out of an episode's lines without building their trees, which would take ten times as long.
class LineScanner
{
public:
    enum class Kind { Invalid, Turn, State, StatePatch };

    LineScanner();
    ~LineScanner();

    /// Parses a line. The functions below refer to the line scanned last.
    Kind scan(std::string_view line);

    /// TurnFacts::total is set only if the line contains it.
    TurnFacts facts() const;
    /// The input and query, as JSON.
    std::string inputText() const;
    double numberInResult(const std::string &pointer) const;
    /// Reads a number from a state or state patch line. `before` is the number in the previous state.
    double numberInState(const std::string &pointer, double before) const;

private:
    struct Parser;
    std::unique_ptr<Parser> m_parser;
};

} // namespace es
