#pragma once

#include "schema.h"

namespace es {

/// The ways in which a value misses its schema, as a JSON list in Pydantic's form: objects with `type`,
/// `loc`, `msg`, `input` and sometimes `ctx`. Empty if the value fits. At most 100 are listed.
using Violations = Json::array_t;

/// Checks as JSON Schema specifies.
Violations validate(const Schema &schema, const Json &value);

/// Checks as Pydantic does, converting scalars in place where it would (see convertLeniently()).
Violations validateLeniently(const Schema &schema, Json &value);

Json violation(std::string_view type, Json location, std::string_view message, Json input);

/// One line, such as "guess: Field required; tries[1]: Input should be a valid integer".
QString describeViolations(const Json &violations);

} // namespace es
