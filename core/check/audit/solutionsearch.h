#pragma once

#include "audit.h"

namespace es {

struct PlayedSolution
{
    AnswerScript script;
    Run run;
    Score score;
};

/// Plays the solution on one task. If the answer is a list that fails as a whole, it is taken as a list of
/// accepted answers.
Result<PlayedSolution> playSolution(Audit &audit, const SolutionTemplate &solution, const AuditedTask &task,
                                    const TaskFields &fields);

/// Looks for the field of a task that earns the top reward when it is sent in one of `forms`. The `guesses`
/// are tried first.
std::optional<SolutionTemplate> searchSolution(Audit &audit, const std::vector<AnswerScript> &forms,
                                               const std::vector<SolutionTemplate> &guesses);

/// A value for the script's answer that is surely wrong, and that the schema allows.
std::optional<AnswerScript> withWrongAnswer(const AnswerScript &script, const ActionMaker &maker);

} // namespace es
