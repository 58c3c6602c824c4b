#pragma once

#include "request.h"

namespace es {

/// Parses JSON, and also the extensions that Python's json module writes. NaN and the infinities become
/// strings of their names, and a lone surrogate becomes U+FFFD.
Result<Json> parseReply(std::string_view text);

/// Reads the answer to a reset or step, in any of the shapes that servers give it.
///
/// The value has `observation`, `reward` and `done` first, and then every other member of the answer, such as
/// `info`. A reward that is an object leaves its number in `reward` and itself in `reward_parts`.
Reply readReply(Json answer);

} // namespace es
