#pragma once

#include "core/runner/runner.h"

/// Questions for a person at a terminal. A script gets the error that names the flag instead.
namespace es::cli {

/// Nothing if standard input is no terminal, or the answer is neither yes nor no.
std::optional<bool> askYesOrNo(const QString &question);

/// Asks about each key that the target may need and that has not been decided on, and adds the answers to
/// `options`.
void askAboutSecrets(const Target &target, RunOptions &options);

/// The answers that the names of two flags give. Fails for a name that is not a variable's, for one in both
/// lists, and for a passed one that is not set.
Result<SecretAnswers> answersFromFlags(const QStringList &passed, const QStringList &withheld,
                                       const QString &passFlag);

} // namespace es::cli
