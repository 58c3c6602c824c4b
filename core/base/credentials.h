#pragma once

#include <QMap>
#include <QProcessEnvironment>

/// Tells the variables that hold credentials from those that hold settings.
namespace es {

using Variables = QMap<QString, QString>;

/// Which of the credentials among our own variables a child process inherits.
enum class InheritedCredentials {
    None,
    /// Those with which an installer reaches private packages and repositories.
    OfPackageSources,
    /// For the user's own tools, and never for a project's code.
    All,
};

/// By its name, such as OPENAI_API_KEY, or by its value, such as a URL with a password.
bool isCredential(const QString &name, const QString &value);

/// Of a variable that an installer reads to reach an index or a repository, such as PIP_INDEX_URL.
bool isForPackageSources(const QString &name);

/// The credentials among our own variables.
Variables ownCredentials();

/// The credentials in the .env files of `folder` and of the folders above it, where dotenv looks too.
Variables dotEnvCredentials(const QString &folder);

/// The values by which these credentials can be recognised in other text, by name. A URL also gives its
/// password, under its name followed by _PASSWORD.
Variables distinctiveValuesOf(const Variables &credentials);

/// Our own variables, without the credentials that a child does not inherit. A proxy's address always stays,
/// since the network cannot be reached without it.
QProcessEnvironment inheritedVariables(InheritedCredentials inherited);

} // namespace es
