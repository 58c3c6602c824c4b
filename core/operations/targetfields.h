#pragma once

#include "field.h"

#include "core/episode/compare.h"
#include "core/runner/targetspec.h"
#include "core/tasks/taskref.h"

/// The fields that the operations on a target share.

namespace es {

inline constexpr const char *anyTargetHelp = "A built-in, project, level file, plugin, URL, docker:IMAGE, "
                                             "hub:OWNER/NAME, gym:ID or reasoning-gym:NAME";

/// A target that only a file names gets no token from the variables.
enum class NamedBy { User, File };

/// The runs in the user's own `library` were all started by that user.
NamedBy namerOfRun(const QString &folder, const QString &library);

/// Sets the target of `spec`, whose other fields have been read.
Result<> chooseTarget(TargetSpec &spec, const QString &text, NamedBy namedBy = NamedBy::User);

/// The argument that names the target. It is read by targetRule(), which must come after connectionFields().
Field targetField(const TargetSpec &spec, const QString &help);
Field targetRule(TargetSpec &spec, const QString &fallback = ".");

Field pythonField(QString &python);
Field inPlaceField(RunOptions &options);
/// `passFlag` hands one of our variables to the project, and --no-secret withholds one.
Fields secretAnswerFields(SecretAnswers &answers, const QString &passFlag, const QString &passHelp);
/// The variables and secrets of a project or container, and --python.
Fields variableFields(TargetSpec &spec);
/// variableFields() plus the token, headers and timeouts. OpenEnv gives -H another meaning in some commands.
Fields connectionFields(TargetSpec &spec, const QString &headerSpellings = "-H,--header");
/// Loads secrets from the same environment variables that exported scripts read.
Field secretVariablesRule(Secrets &secrets);

/// Reads KEY=VALUE into `variables`. Errors never quote the value.
Field variablesField(const QString &spellings, Variables &variables, const QString &help);
/// Reads the variable `name` from this process's environment, on behalf of `flag`.
Result<QString> ownVariable(const QString &name, const QString &flag);

/// Adds the parameters of a plain HTTP server to the object `query`, which is null until there is one.
Field queryField(Json &query);
Field resetField(Json &reset, const QString &help = "Arguments for each reset");
/// --split and --task.
Fields taskFilterFields(TaskFilter &filter);
Fields ignoreFields(IgnoreRules &rules);

} // namespace es
