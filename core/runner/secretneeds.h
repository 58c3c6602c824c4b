#pragma once

#include "core/project/project.h"

#include <vector>

namespace es {

/// A credential among our own variables that a project seems to use.
struct SecretNeed
{
    QString name;
    /// Why the project seems to need it, such as "server/grader.py imports openai".
    QString reason;
    /// False if the user chose to pass the credential, but its variable is no longer set.
    bool isSet = true;
};

/// The names of the credentials among our own variables that a project gets only if the user passes them.
QStringList withheldCredentials();

/// Infers the needs from the server's source, the libraries it imports, the manifest and the requirements.
std::vector<SecretNeed> secretNeedsOf(const Project &project);

} // namespace es
