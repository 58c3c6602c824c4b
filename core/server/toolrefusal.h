#pragma once

#include "core/base/json.h"

namespace es {

/// Why a server turned a tool call down before the tool ran.
enum class ToolRefusal { None, UnknownTool, InvalidArguments };

/// Reads a tool call's error. OpenEnv guesses `error_type` from words in the message, so it gives a tool's
/// own "Order not found" the type tool_not_found. That is no refusal.
ToolRefusal refusalOfToolCall(const Json &error);

} // namespace es
