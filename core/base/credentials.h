#pragma once

#include <QMap>
#include <QProcessEnvironment>

/// Functions that tell environment variables holding credentials from those holding settings.
namespace es {

using Variables = QMap<QString, QString>;

/// Which credentials in this process's environment variables a child process inherits.
enum class InheritedCredentials {
    None,
    /// Only the credentials that an installer needs for private packages and repositories.
    OfPackageSources,
    /// For the user's own tools, and never for a project's code.
    All,
};

/// Judges a variable by its name, such as OPENAI_API_KEY, or its value, such as a URL with a password.
bool isCredential(const QString &name, const QString &value);

/// Whether installers read this variable to reach an index or a repository, as with PIP_INDEX_URL.
bool isForPackageSources(const QString &name);

/// Returns the credentials among this process's environment variables.
Variables ownCredentials();

/// The credentials in the .env files of `folder` and of the folders above it, where dotenv looks too.
Variables dotEnvCredentials(const QString &folder);

/// The values by which these credentials can be recognised in other text, by name. A URL also gives its
/// password, under its name followed by _PASSWORD.
Variables distinctiveValuesOf(const Variables &credentials);

/// Returns this process's environment variables without the credentials that a child does not inherit. Proxy
/// addresses always stay, since the network cannot be reached without them.
QProcessEnvironment inheritedVariables(InheritedCredentials inherited);

} // namespace es
