#pragma once

#include "schema.h"

namespace es {

/// Why a value is not of a type, in Pydantic's terms.
struct TypeMismatch
{
    const char *type;
    const char *message;
};

TypeMismatch typeMismatch(JsonType wanted);

/// Converts a value of another type as Pydantic's lax mode does: "1" and true fill an integer, "yes" a
/// boolean. Nothing becomes a text, a list or a map.
tl::expected<Json, TypeMismatch> convertLeniently(const Json &value, JsonType wanted);

} // namespace es
