#pragma once

#include <QtGlobal>

#include <optional>

namespace es {

/// Tells one turn of a wheel, or one swipe on a touchpad, from the next. Each comes as many events.
class WheelGesture
{
public:
    /// Only some systems say when the fingers come down.
    enum class Phase { Unknown, Begins, GoesOn };

    /// Returns true once per gesture. `delta` is in eighths of a degree, so that a notch is 120.
    bool add(int delta, quint64 milliseconds, Phase phase);

private:
    std::optional<quint64> m_last;
    int m_travelled = 0;
    bool m_hasScrolled = false;
};

} // namespace es
