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

/// Calls `found` with the position and kind of each token, such as "a Hugging Face token".
void forEachToken(const QString &text, TokenEdges edges,
                  const std::function<void(qsizetype, const QString &)> &found);

/// What kind of token `text` holds, if any.
QString tokenKindIn(const QString &text);

/// The password of the first URL or connection string in `text` that has one, as it is written there.
QString urlPasswordIn(const QString &text);

/// Returns `value` and its escaped forms, longest first: for a URL, for Python's repr(), for JSON, and for
/// JSON nested in JSON.
QStringList spellingsOf(const QString &value);

/// False for a value that could appear in ordinary text: a short one, a plain word, or a placeholder.
bool isDistinctive(const QString &value);

} // namespace es
