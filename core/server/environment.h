#pragma once

#include "core/schema/schema.h"

#include <envstudio/abi.h>

namespace es {

/// A native environment, ready to serve: its code, what it says of itself, and its compiled schemas.
/// Immutable, and shared by all of its sessions.
struct Environment
{
    struct Tool
    {
        std::string name;
        std::string description;
        Json inputSchema;
        SchemaDocument arguments;
    };

    struct Split
    {
        std::string name;
        /// Never empty.
        Json::array_t tasks;
    };

    /// Asks the code to describe itself, and checks the answer. `storage` keeps alive whatever `abi` points
    /// to. Members of `metadata` replace those of that description.
    static Result<std::shared_ptr<const Environment>> load(const es_environment &abi,
                                                           std::shared_ptr<const void> storage = {},
                                                           const Json &metadata = Json::object());

    std::string name() const { return stringOf(member(metadata, "name")); }

    es_environment abi = {};
    std::shared_ptr<const void> storage;
    bool shortSteps = false;
    /// 0 if the environment sets no session limit.
    int maxSessions = 0;

    /// The bodies of /metadata and /schema.
    Json metadata;
    Json schemas;

    SchemaDocument resetArguments;
    SchemaDocument action;
    /// Empty unless the actions are tool calls.
    std::vector<Tool> tools;
    /// Empty unless the environment declares tasks.
    std::vector<Split> splits;
};

using SharedEnvironment = std::shared_ptr<const Environment>;

} // namespace es
