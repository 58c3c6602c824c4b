#pragma once

#include "field.h"

/// The values that make sense in a field of an action. Play offers them, and sampled play draws from them.

namespace es {

struct Suggestion
{
    Json value;
    /// The value as text, or the name that a description gives to a number.
    QString caption;

    bool operator==(const Suggestion &) const = default;
};
using Suggestions = std::vector<Suggestion>;

/// One field of an action, or one argument of a tool.
struct ActionField
{
    /// The values that the schema lists, or else those that the description names.
    Suggestions choices() const;
    /// The ids in the observation that the field's name refers to, as `drone_id` does to those of `drones`.
    Suggestions idsIn(const Json &observation) const;

    std::string name;
    const Schema &schema;
    /// The description of the action's class or of the tool, which often has a line for each field.
    QString docstring = {};
};

/// The schema of a tool's arguments, with the tool's description as its own.
SchemaDocument argumentsOf(const Json &tool);

bool isFreeText(const Schema &shape);
/// Whether what is written in a field of this name may be run, opened or sent.
bool mayBeExecuted(const std::string &field);

} // namespace es
