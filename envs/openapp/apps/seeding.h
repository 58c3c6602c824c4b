#pragma once

#include "core/base/json.h"

#include <envstudio/random.h>

#include <vector>

namespace es::openapp {

/// From `fewest` to `most` different elements of `pool`, in a random order.
inline std::vector<const Json *> drawSome(envstudio::Random &random, const Json &pool, int fewest, int most)
{
    std::vector<const Json *> drawn;
    for (const Json &element : pool)
        drawn.push_back(&element);
    const std::int64_t count = random.between(fewest, most);
    for (std::int64_t index = 0; index < count; ++index)
        std::iter_swap(drawn.begin() + index, drawn.begin() + random.between(index, std::ssize(drawn) - 1));
    drawn.erase(drawn.begin() + count, drawn.end());
    return drawn;
}

} // namespace es::openapp
