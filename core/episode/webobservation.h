#pragma once

#include "core/base/json.h"

namespace es {

/// An observation of a browser, which has an address and an accessibility tree as text.
inline bool looksLikeWebPage(const Json &observation)
{
    return member(observation, "axtree_txt").is_string() && member(observation, "url").is_string();
}

/// Why the browser ended the episode, which says nothing of who played it. Empty if it did not.
inline QString browserCrashIn(const Json &result)
{
    const Json &error = member(member(result, "metadata"), "error");
    return error.is_string() && looksLikeWebPage(member(result, "observation")) ? textOf(error) : QString();
}

} // namespace es
