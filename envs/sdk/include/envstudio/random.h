// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>

namespace envstudio {

/// SplitMix64 with distributions of its own. Those of <random> differ between standard libraries, so an
/// episode recorded on one machine would not replay on another. These sequences never change.
class Random
{
public:
    explicit constexpr Random(std::uint64_t seed) : m_state(seed) {}

    constexpr std::uint64_t next()
    {
        m_state += 0x9e3779b97f4a7c15U;
        std::uint64_t mixed = m_state;
        mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
        mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
        return mixed ^ (mixed >> 31U);
    }

    /// Uniform from `low` to `high`, both included. Needs `low <= high`.
    constexpr std::int64_t between(std::int64_t low, std::int64_t high)
    {
        const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
        std::uint64_t draw = next();
        if (span != 0) {
            const std::uint64_t biased = (0 - span) % span;
            while (draw < biased)
                draw = next();
            draw %= span;
        }
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + draw);
    }

    /// Uniform from 0 up to, but without, 1.
    constexpr double fraction() { return static_cast<double>(next() >> 11U) * 0x1.0p-53; }

    constexpr bool chance(double probability) { return fraction() < probability; }

    /// One element of a list that is not empty.
    template<typename List>
    constexpr const auto &pick(const List &list)
    {
        return list[static_cast<std::uint64_t>(between(0, static_cast<std::int64_t>(list.size()) - 1))];
    }

private:
    std::uint64_t m_state;
};

} // namespace envstudio
