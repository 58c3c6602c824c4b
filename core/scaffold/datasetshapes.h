#pragma once

#include "recordfile.h"

/// The usual ways in which data sets spread a question and its answer over fields.

namespace es {

/// "Final Answer" becomes "final_answer".
QString normalKey(const QString &name);

/// Makes every key a normalKey(), and the members of an object fields such as "reward_model.ground_truth". A
/// chat that ends with the assistant becomes a question and an answer. Returns all keys, each once.
Result<QStringList> normaliseFields(std::vector<FileRecord> &records);

/// Removes the field, and gives it as text. A list of chat messages gives their contents.
QString takeText(Json &fields, const std::string &name);

/// Moves a passage, an input or the choices into the question, which cannot be answered without them. An
/// answer that is the number of a choice becomes its letter. Returns the names of the fields that were moved.
Result<QStringList> completeQuestions(std::vector<FileRecord> &records, const std::string &questionField,
                                      const std::string &answerField);

} // namespace es
