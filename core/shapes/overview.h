#pragma once

#include "document.h"

/// Documents that show every field of a value.
namespace es {

/// The call that `turn` made, and its result or error.
Passages toolDocument(const Json &observation, const Turn &turn);

/// Whether the observation is a few short values, and there is nothing else to tell.
bool fitsOnCards(const Turn &turn);
/// Every field of the result in the form that suits it, with the parts of its reward. `schema` is the
/// observation's.
Passages overviewDocument(const Turn &turn, const Schema &schema);

/// Returns the start of a field as indented JSON. An empty path gives the start of each part of the turn.
QString rawJsonText(const Turn &turn, const FieldPath &path);

} // namespace es
