#pragma once

#include "runner.h"
#include "secretneeds.h"

#include "core/episode/secrets.h"

namespace es {

enum class RunPurpose {
    /// The user chooses the actions and watches. A key that has not been decided on is withheld.
    PlayingByHand,
    /// Rewards are compared or trained on, so nothing starts while a key has not been decided on.
    Scoring,
    /// Scoring, with a program that chooses the actions. A project's code runs on a private copy.
    Sampling,
};

struct RunSetup
{
    /// The keys that the user has neither passed nor declined, and chosen keys that cannot be passed.
    std::vector<SecretNeed> undecided = {};
    /// What the user should be told about the keys that the project needs.
    QStringList notes = {};
};

/// Applies the rules for every start of a target. Adds the keys that the user passes and the private copy to
/// `options`, and makes `secrets` mask every credential that the environment could come across.
Result<RunSetup> setUpRun(const Target &target, RunPurpose purpose, RunOptions &options, Secrets &secrets);

/// Returns the keys that the user must pass or decline before setUpRun() allows scoring.
std::vector<SecretNeed> undecidedSecrets(const Target &target, const RunOptions &options);

/// Returns text such as "The project may need OPENAI_API_KEY, since server/grader.py imports openai."
QString needSentences(const std::vector<SecretNeed> &needs);

/// The error that a script gets instead of a question. `passFlag` is the flag that passes a key.
Error undecidedError(const std::vector<SecretNeed> &needs, const QString &passFlag = "--secret");

} // namespace es
