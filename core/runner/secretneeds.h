#pragma once

#include "core/project/project.h"

#include <vector>

namespace es {

/// A credential among our own variables that a project seems to use.
struct SecretNeed
{
    QString name;
    /// "server/grader.py imports openai".
    QString reason;
    /// False for one that the user has chosen to pass, and that our variables now lack.
    bool isSet = true;
};

/// The names of the credentials among our own variables that a project gets only if the user passes them.
QStringList withheldCredentials();

/// Going by the source of its server, the libraries that this imports, its manifest and its requirements.
std::vector<SecretNeed> secretNeedsOf(const Project &project);

} // namespace es
