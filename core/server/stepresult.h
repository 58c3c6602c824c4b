#pragma once

#include "core/base/json.h"
#include "core/base/jsonwriter.h"

namespace es {

/// The answer to a reset or step. Its parts stay JSON text, because the server only forwards them.
struct StepResult
{
    std::string observation = "{}";
    std::string metadata = "{}";
    std::optional<double> reward;
    bool done = false;

    /// Over HTTP the Python server sends empty metadata as null; over a WebSocket it leaves it out.
    enum class EmptyMetadata { Omit, Null };
    void write(JsonWriter &out, EmptyMetadata emptyMetadata) const;
    /// Returns what a WebSocket client would get by parsing the output of write(), but parses less.
    Result<Json> toJson() const;
};

/// How a tool call went.
struct ToolOutcome
{
    Json data;
    /// One of OpenEnv's tool error types, or empty on success.
    std::string_view errorType = {};
    std::string errorMessage = {};

    /// `data` in the wrapping that FastMCP gives a result.
    Json result() const;
    Json observation(const std::string &toolName) const;
};

} // namespace es
