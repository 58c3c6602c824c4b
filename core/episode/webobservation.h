#pragma once

#include "core/base/json.h"

namespace es {

/// An observation of a browser, which has an address and an accessibility tree as text.
inline bool looksLikeWebPage(const Json &observation)
{
    return member(observation, "axtree_txt").is_string() && member(observation, "url").is_string();
}

} // namespace es
