#pragma once

#include <chrono>

namespace es {

constexpr double toSeconds(std::chrono::milliseconds time)
{
    return std::chrono::duration<double>(time).count();
}

/// Rounds up, so that a short wait does not become zero, which means no limit.
constexpr std::chrono::milliseconds fromSeconds(double seconds)
{
    return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

} // namespace es
