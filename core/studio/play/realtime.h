#pragma once

#include "playmodel.h"

#include <QTimer>

namespace es {

/// Steps at a steady rate whether or not a key is down, for games that do not wait.
class RealTime : public QObject
{
    Q_OBJECT

public:
    explicit RealTime(PlayModel &play);

    /// The environment's own rate, or else 10.
    double usualRate() const;
    bool isOn() const { return m_rate > 0; }
    /// Steps a second. 0 turns it off. Each episode waits for its first key.
    void setRate(double rate);
    /// What is sent while no key is down. If it is null, the last action goes on.
    void setIdleAction(Json action) { m_idle = std::move(action); }

    /// The action is sent with the next step, and with every step until release().
    void hold(const Json &action);
    void release() { m_isHeld = false; }

private:
    void tick();

    PlayModel &m_play;
    QTimer m_clock{this};
    double m_rate = 0;
    Json m_idle;
    Json m_action;
    bool m_isHeld = false;
    bool m_isUnsent = false;
};

} // namespace es
