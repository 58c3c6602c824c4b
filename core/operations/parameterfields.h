#pragma once

#include "field.h"

/// The fields that stand for the `eval_parameters` of an EvalConfig.

namespace es {

struct ParameterField
{
    enum class Kind { Text, Integer, Number, Object, SwitchOn, SwitchOff };

    /// Whether this field can write that value.
    bool fits(const Json &value) const;
    Field boundTo(Json &parameters) const;

    const char *spellings;
    const char *key;
    Kind kind;
    const char *help;
};

using ParameterTable = std::vector<ParameterField>;

Fields bindParameters(const ParameterTable &table, Json &parameters);
/// The fields for a model that eval and collect spell alike.
const ParameterTable &modelParameters();
/// --split, --task and --tasks, for the parameters "split" and "tasks".
Fields taskParameterFields(Json &parameters);
/// --query, for the parameter "query".
Field queryParameterField(Json &parameters);

} // namespace es
