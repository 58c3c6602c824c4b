#pragma once

#include "fields.h"

/// Source code for the fields that a user entered, as lines without indentation of their own.
namespace es {

/// The body of a Pydantic model.
QString pythonFields(const std::vector<FieldSpec> &fields);
/// The fields as the parameters of a Python function.
QString pythonParameters(const std::vector<FieldSpec> &fields);
/// Keyword arguments that give each field its first value.
QString pythonValues(const std::vector<FieldSpec> &fields);

/// A struct for the SDK, after an enum for each field with choices.
QString cppStruct(const QString &name, const std::vector<FieldSpec> &fields);

} // namespace es
