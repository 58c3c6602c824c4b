#pragma once

#include "agentguard.h"

namespace es {

/// One operation as an MCP tool. Its arguments are rows of the operation's table.
struct AgentTool
{
    /// As `tools/list` has it.
    Json describe() const;
    /// Turns a call's arguments into the values of the fields.
    Result<FieldValues> read(Json arguments) const;
    /// The arguments of the envctl command that carries out the call.
    QStringList commandFor(const FieldValues &given) const;

    std::string name;
    std::string description;
    /// envctl's verb, and the flags that it always gets. Empty for `reset` and `step`, which share a session.
    QStringList verb;
    /// Only for their names and types: they are bound to nothing.
    Fields fields;
    /// Makes the result of the lines that the command has printed. Null if there is no result in them.
    Json (*resultOf)(const QStringList &output) = nullptr;
    FieldValues defaults = {};
};

/// A field that is not listed here stays out of an agent's reach, and so does any that is added later.
std::vector<AgentTool> agentTools(const AgentGuard &guard);

} // namespace es
