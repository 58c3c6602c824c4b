#pragma once

#include "mcp.h"

namespace es {

/// The protocol on a WebSocket: OpenEnv's messages on /ws, bare JSON-RPC on /mcp.
enum class Dialect { OpenEnv, JsonRpc };

inline Dialect dialectAt(const QString &path)
{
    return path == "/mcp" ? Dialect::JsonRpc : Dialect::OpenEnv;
}

struct MessageReply
{
    /// Empty when nothing is to be sent.
    std::string text;
    bool closesSession = false;
    ReplySummary summary = {};
};

/// Answers one message for the session in `scope`. Never throws.
MessageReply answerMessage(Dialect dialect, std::string_view text, const mcp::Scope &scope);

std::string refusalMessage(Dialect dialect, const Refusal &refusal);
MessageReply refusalReply(Dialect dialect, const Refusal &refusal);
/// Like refusalReply(), but the reply also closes the session.
MessageReply lastWords(Dialect dialect, const Refusal &refusal);

} // namespace es
