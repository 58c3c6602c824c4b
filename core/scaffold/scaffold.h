#pragma once

#include "fields.h"

#include "core/base/childprocess.h"

namespace es {

struct ProjectTemplate
{
    QString name;
    QString title;
    QString about;
    bool isPython = false;
    bool takesFields = true;
};

/// The default comes first.
const std::vector<ProjectTemplate> &projectTemplates();

struct NewProject
{
    /// `parentFolder/name`.
    QString folder() const;
    /// The checks of create(), without writing anything.
    Result<> check() const;
    /// Writes the project and returns its folder. On failure nothing is left.
    Result<QString> create() const;
    /// What writes its uv.lock afterwards. Nothing if it is not Python, or there is no uv.
    std::optional<Command> lockCommand() const;

    QString name;
    QString templateName = "python";
    QString parentFolder = ".";
    /// With any, the models have these fields, and the sample game gives way to an environment without rules.
    FieldTable fields = {};
};

} // namespace es
