#pragma once

#include <QString>

#include <functional>

/// Recognises tokens and passwords in text, by their shape.
namespace es {

enum class TokenEdges {
    /// A token begins a word.
    OfWords,
    /// For the strings of a binary file, where a token touches its length or the next field.
    Unmarked,
};

/// Calls `found` with the position and kind of each, such as "a Hugging Face token".
void forEachToken(const QString &text, TokenEdges edges,
                  const std::function<void(qsizetype, const QString &)> &found);

/// What kind of token `text` holds, if any.
QString tokenKindIn(const QString &text);

/// The password of the first URL in `text` that has one, as it is written there.
QString urlPasswordIn(const QString &text);

/// False for a value that ordinary text may hold by chance: a short one, a plain word, or a placeholder.
bool isDistinctive(const QString &value);

} // namespace es
