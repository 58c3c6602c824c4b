#pragma once

#include "field.h"

/// Helpers for building the documents of document.h and overview.h.
namespace es {

inline constexpr qsizetype longestDocument = 20'000;
inline constexpr qsizetype longestPhrase = 60;

/// Returns the first of the named members that is not null.
const Json &firstMember(const Json &object, std::initializer_list<const char *> names);

/// The object or list that a string holds as JSON. Null if it holds none, or is large.
Json jsonInside(const Json &value);
/// Returns the content of a message or an error.
const Json &wordsOf(const Json &message);

/// A text, or the texts of a list of parts as MCP and chat APIs send them.
QString textOfParts(const Json &content, qsizetype length);

} // namespace es
