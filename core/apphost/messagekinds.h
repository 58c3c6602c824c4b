#pragma once

#include "core/server/messages.h"

namespace es {

/// What the host needs to know of a message that it passes to a Python app.
struct MessageKind
{
    static MessageKind of(Dialect dialect, std::string_view text);
    ReplySummary summaryOf(std::string_view reply) const;

    ReplySummary::Kind counted = ReplySummary::Other;
    /// A reset, a step or a request for the state.
    bool isPlay = false;
    /// A reset, or a step that does more than list the tools.
    bool isTurn = false;
    bool isJsonRpc = false;
};

} // namespace es
