#pragma once

#include "core/base/result.h"

#include <QMap>

namespace es {

inline constexpr int secretAnswersFormatVersion = 1;

/// For each environment variable's name, whether the user passes that credential to a project.
using SecretAnswers = QMap<QString, bool>;

/// The window and envctl share these answers. A different folder at the project's path has none.
Result<SecretAnswers> readSecretAnswers(const QString &projectFolder);

/// Adds to the project's answers, or changes them.
Result<> rememberSecretAnswers(const QString &projectFolder, const SecretAnswers &answers);

} // namespace es
