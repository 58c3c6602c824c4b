#include "wheelgesture.h"

#include <cstdlib>

namespace es {

bool WheelGesture::add(int delta, quint64 milliseconds, Phase phase)
{
    constexpr quint64 pause = 250;
    // Less is a finger that rests on the pad.
    constexpr int least = 40;
    const bool turnsBack = delta != 0 && (delta < 0) != (m_travelled < 0);
    const bool hasPaused = !m_last || milliseconds - *m_last > pause;
    if (phase == Phase::Begins || (phase == Phase::Unknown && hasPaused)
        || (turnsBack && (!m_hasScrolled || std::abs(delta) >= least))) {
        m_travelled = 0;
        m_hasScrolled = false;
    }
    m_last = milliseconds;
    if (m_hasScrolled)
        return false;
    m_travelled += delta;
    m_hasScrolled = std::abs(m_travelled) >= least;
    return m_hasScrolled;
}

} // namespace es
