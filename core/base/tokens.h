#pragma once

#include <QStringList>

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

/// The password of the first URL or connection string in `text` that has one, as it is written there.
QString urlPasswordIn(const QString &text);

/// `value` itself, and how it reads in a URL, in Python's repr() and in JSON, also when that is JSON again.
/// The longest comes first.
QStringList spellingsOf(const QString &value);

/// False for a value that ordinary text may hold by chance: a short one, a plain word, or a placeholder.
bool isDistinctive(const QString &value);

} // namespace es
