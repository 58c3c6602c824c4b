#pragma once

#include "answerscript.h"

#include "core/check/catalogue.h"

namespace es {

/// One answer that a probe sends.
struct WrongAnswer
{
    /// How sure it is that the answer does not solve the task.
    enum class Doubt {
        /// It has nothing to do with the task, or changes the one value of the reference.
        None,
        /// It is made of the task's own values, so it may be right by luck.
        Luck,
        /// It changes a part of the reference that may not matter.
        SecondSolution,
    };

    Check probe;
    /// The same on every task, and able to begin a sentence: "A list of numbers".
    QString name;
    Json answer;
    Doubt doubt = Doubt::None;
    /// If set, the answer is the whole of this one field, with no mark around it.
    FieldPath path = {};
};

/// What the wrong answers to a task are made from.
struct AnswerMaterial
{
    /// Null if none is known.
    Json reference = {};
    QString prompt = {};
    Json observation = {};
    /// References of other tasks that differ from this one.
    std::vector<Json> others = {};
    /// Every possible answer, if there are only a few.
    std::vector<Json> options = {};
    /// The answer may be run, so only fixed texts are sent.
    bool isCommand = false;
    /// The server is someone else's, so no program that exits is sent.
    bool isRemote = false;
};

/// The first unrelated text, whose reward is the baseline for finding a reference.
inline constexpr const char *unrelatedSentence = "The weather was mild throughout April";

/// The answers of every probe that needs no more than `material`. None equals the reference, apart from those
/// of Check::FalseNegative.
std::vector<WrongAnswer> wrongAnswersFor(const AnswerMaterial &material);
/// Further wrong answers for a reference that is an SQL query or a Python program.
std::vector<WrongAnswer> wrongProgramsFor(const AnswerMaterial &material);
/// The text of a query or program without its comments, whose words do not matter. Any other text stays as it
/// is.
QString withoutComments(const QString &text);

/// A value of the same kind that is surely another answer.
Json spoiled(const Json &answer);

} // namespace es
