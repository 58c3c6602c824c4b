#pragma once

#include "solution.h"

#include "core/policy/actionmaker.h"

namespace es {

/// The text around a final answer.
struct AnswerMark
{
    /// The usual marks, such as \boxed{...} and <answer>...</answer>.
    static const std::vector<AnswerMark> &usual();
    /// The usual mark that the task's observation mentions.
    static std::optional<AnswerMark> askedForIn(const TaskFields &fields);
    QString around(const QString &answer) const { return before + answer + after; }

    QString before;
    QString after = {};
};

/// The actions of an episode, and where in them its answer goes.
struct AnswerScript
{
    bool hasAnswer() const { return !paths.empty(); }
    /// Null if there is none. An answer that fills several fields is an object of them.
    Json answer() const;
    /// The actions with `answer` in its place, as the type that the schema asks for. Nothing if it does not
    /// fit.
    std::optional<AnswerScript> with(const Json &answer, const ActionMaker &maker) const;
    /// Returns the script with `mark` set, if its answer is inside one of the usual marks.
    AnswerScript narrowed() const;
    /// The script that has only this field as its answer, with no mark.
    AnswerScript at(const FieldPath &path) const { return {actions, step, {path}}; }
    /// Whether the schema leaves the answer open, as opposed to a list of choices.
    bool takesFreeAnswer(const ActionMaker &maker) const;
    /// Whether the answer's name suggests that it is run by a shell, or opened.
    bool takesCommand() const;
    /// The choices that the schema has for the answer.
    std::vector<Json> choices(const ActionMaker &maker) const;

    std::vector<Json> actions = {};
    /// The index of the action that holds the answer.
    std::size_t step = 0;
    /// Empty for an episode of moves.
    std::vector<FieldPath> paths = {};
    /// The fields of that action that say what the answer is about, such as an order's id.
    std::vector<FieldPath> idPaths = {};
    /// For an answer inside a mark such as \boxed{...}. answer() and with() are then about what is inside.
    std::optional<AnswerMark> mark = {};
    Json marked = {};
};

/// The one-step episodes that could carry an answer, the likeliest first: each field of each tool or kind of
/// action. Their other required fields are made up.
std::vector<AnswerScript> answerForms(ActionMaker &maker, const Json &observation);

/// The paths of every field that an action of this kind may have.
std::vector<FieldPath> allowedPathsOf(const Json &action, const ActionMaker &maker);

/// The solution's actions for one task. The answer is in the last action that has a placeholder.
Result<AnswerScript> scriptOf(const SolutionTemplate &solution, const TaskFields &fields,
                              const ActionMaker &maker);

/// An action on one line: `submit(answer="38")` for a tool call, and otherwise JSON.
QString actionText(const Json &action);

} // namespace es
