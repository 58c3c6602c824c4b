#pragma once

#include "document.h"

/// Documents that show every field of a value.
namespace es {

/// An observation with `tool_name` and a `result` or `error`.
bool looksLikeToolResult(const Json &value);
Document toolDocument(const Json &observation, const Turn &turn);

/// Whether the observation is a few short values, and there is nothing else to tell.
bool fitsOnCards(const Turn &turn);
/// Every field of the result in the form that suits it, with the parts of its reward. `schema` is the
/// observation's.
Document overviewDocument(const Turn &turn, const Schema &schema);

} // namespace es
