#include "realtime.h"

namespace es {

RealTime::RealTime(PlayModel &play) : m_play(play)
{
    m_clock.setTimerType(Qt::PreciseTimer);
    m_clock.callOnTimeout(this, &RealTime::tick);
    connect(&play.timeline(), &Timeline::episodeReplaced, &m_clock, &QTimer::stop);
}

double RealTime::usualRate() const
{
    constexpr double mostRate = 60;
    return std::clamp(m_play.description().stepsPerSecond().value_or(10), 1.0, mostRate);
}

void RealTime::setRate(double rate)
{
    m_rate = rate;
    if (isOn())
        m_clock.setInterval(qRound(1000 / rate));
    else
        m_clock.stop();
}

void RealTime::hold(const Json &action)
{
    m_action = action;
    m_isHeld = m_isUnsent = true;
    if (!m_clock.isActive()) {
        m_clock.start();
        tick();
    }
}

void RealTime::tick()
{
    if (!m_play.canStep() || (!m_isUnsent && m_play.problemOf(Request::Kind::Step)))
        return m_clock.stop();
    // A slow environment sets the pace, or keys would act later and later.
    if (!m_play.isBusy())
        m_play.step(std::exchange(m_isUnsent, false) || m_isHeld || m_idle.is_null() ? m_action : m_idle);
}

} // namespace es
