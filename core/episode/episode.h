#pragma once

#include "core/base/json.h"

#include <memory>
#include <vector>

namespace es {

using SharedJson = std::shared_ptr<const Json>;

/// What was sent and what came back, for the reset or one step.
struct Turn
{
    /// The reset's arguments, or the action.
    Json input;
    Json result;
    double milliseconds = 0.0;

    const Json &observation() const { return member(result, "observation"); }
    std::optional<double> reward() const;
    bool done() const { return member(result, "done") == true; }
};

/// The turns of one episode; turn 0 is the reset. States are kept as changes, since a state can hold a
/// whole map and seldom differs by much.
class Episode
{
public:
    void append(Turn turn, Json stateAfter);

    bool isEmpty() const { return m_entries.empty(); }
    int turnCount() const { return static_cast<int>(m_entries.size()); }
    int stepCount() const { return std::max(0, turnCount() - 1); }
    bool isDone() const { return !isEmpty() && m_entries.back().turn.done(); }

    const Turn &turn(int index) const { return m_entries[index].turn; }
    /// The sum of the steps' rewards up to turn `index`. A reset's reward does not count.
    double returnAt(int index) const { return m_entries[index].total; }
    /// Immediate for the last two turns, and otherwise rebuilt from the first.
    SharedJson stateAt(int index) const;
    /// Turns the state of turn `index - 1` (null before the reset) into that of turn `index`.
    void advanceState(Json &state, int index) const;

private:
    struct Entry
    {
        Turn turn;
        /// A JSON Patch.
        Json stateChange;
        double total = 0.0;
    };

    std::vector<Entry> m_entries;
    SharedJson m_lastState = std::make_shared<const Json>();
    SharedJson m_stateBeforeLast;
};

} // namespace es
