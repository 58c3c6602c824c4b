#include "episode.h"

namespace es {

std::optional<double> Turn::reward() const
{
    const Json &value = member(result, "reward");
    if (value.is_boolean())
        return value.get<bool>() ? 1.0 : 0.0;
    return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

void Episode::append(Turn turn, Json stateAfter)
{
    const double total = isEmpty() ? 0.0 : m_entries.back().total + turn.reward().value_or(0.0);
    m_entries.push_back({std::move(turn), Json::diff(*m_lastState, stateAfter), total});
    m_stateBeforeLast = std::exchange(m_lastState, std::make_shared<const Json>(std::move(stateAfter)));
}

SharedJson Episode::stateAt(int index) const
{
    if (index >= turnCount() - 2)
        return index == turnCount() - 1 ? m_lastState : m_stateBeforeLast;
    auto state = std::make_shared<Json>();
    for (int earlier = 0; earlier <= index; ++earlier)
        advanceState(*state, earlier);
    return state;
}

void Episode::advanceState(Json &state, int index) const
{
    state.patch_inplace(m_entries[index].stateChange);
}

} // namespace es
