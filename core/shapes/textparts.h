#pragma once

#include "field.h"

/// What documents are made with.
namespace es {

inline constexpr qsizetype longestDocument = 20'000;
inline constexpr qsizetype longestPhrase = 60;

/// The first that is not null.
const Json &firstMember(const Json &object, std::initializer_list<const char *> names);

/// What a message or an error says.
const Json &wordsOf(const Json &message);

/// A text, or the texts of a list of parts as MCP and chat APIs send them.
QString textOfParts(const Json &content, qsizetype length);

} // namespace es
