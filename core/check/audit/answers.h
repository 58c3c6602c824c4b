#pragma once

#include "core/base/json.h"

/// What can be said of an answer without playing it.
namespace es {

/// The text in lower case, with single spaces.
QString normalText(const QString &text);
/// The value of an answer that is only a number, whether as JSON or as text.
std::optional<double> numberIn(const Json &answer);
/// Equal for answers that differ only in spacing, letter case or the spelling of a number.
QString answerKey(const Json &answer);
inline bool isSameAnswer(const Json &one, const Json &other)
{
    return answerKey(one) == answerKey(other);
}
/// A number or a word or two, which a grader may well have as its default.
bool isShortAnswer(const Json &answer);
/// Whether the text could do harm as a command, a query or code. Such a text is never varied.
bool mayDoHarm(const Json &answer);

/// Whether a field's name or path says that it holds the right answer, as `expected_output` does.
bool namesReference(const QString &name);

/// One list with each item of the lists once.
Json everyItem(const std::vector<Json> &lists);

/// Whether luck, with this chance on each try, gives `hits` or more less often than `rarity`.
bool isBeyondLuck(int hits, int tries, double chance, double rarity = 0.01);

} // namespace es
