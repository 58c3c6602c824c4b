#pragma once

#include "fields.h"

#include "core/base/childprocess.h"

namespace es {

/// The folder `name` of resources/templates, laid over the folders that its language's templates share.
struct ProjectTemplate
{
    enum class Language { None, Python, Cpp };

    bool isPython() const { return language == Language::Python; }
    bool takesFields() const { return language != Language::None; }

    QString name;
    QString title;
    QString about;
    Language language = Language::None;
    /// Its actions are calls of MCP tools.
    bool usesTools = false;
};

/// The default comes first.
const std::vector<ProjectTemplate> &projectTemplates();
QStringList projectTemplateNames();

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
