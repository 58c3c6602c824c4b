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
    /// Or noNumber.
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

    /// The calls below are about this line.
    Kind scan(std::string_view line);

    /// `total` only if the line states it.
    TurnFacts facts() const;
    /// The input and query, as JSON.
    std::string inputText() const;
    double numberInResult(const std::string &pointer) const;
    /// For a state or its patch. `before` is the number in the state before it.
    double numberInState(const std::string &pointer, double before) const;

private:
    struct Parser;
    std::unique_ptr<Parser> m_parser;
};

} // namespace es
