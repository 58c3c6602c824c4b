#pragma once

#include "fields.h"
#include "taskimport.h"

#include "core/base/childprocess.h"

namespace es {

/// The folder `name` of resources/templates, laid over the folders that its language's templates share.
struct ProjectTemplate
{
    enum class Language { None, Python, Cpp };

    bool isPython() const { return language == Language::Python; }
    bool takesFields() const { return language != Language::None && !hasTasks && !hasSource; }

    QString name;
    QString title;
    QString about;
    Language language = Language::None;
    /// The template's actions are MCP tool calls.
    bool usesTools = false;
    bool hasTasks = false;
    /// The template wraps a Gymnasium environment.
    bool hasSource = false;
};

/// In the order of the New dialog.
const std::vector<ProjectTemplate> &projectTemplates();
QStringList projectTemplateNames();

struct NewProject
{
    /// Returns `parentFolder/name`.
    QString folder() const;
    /// The checks of create(), without writing anything.
    Result<> check() const;
    /// Writes the project and returns its folder. On failure nothing is left.
    Result<QString> create() const;
    /// The command that writes uv.lock after create(). Nullopt without uv, or if the project is not Python.
    std::optional<Command> lockCommand() const;

    QString name;
    QString templateName = "python";
    QString parentFolder = ".";
    /// If not empty, the models get these fields, and an environment without rules replaces the sample game.
    FieldTable fields = {};
    /// If not null, these replace the sample tasks.
    std::shared_ptr<const ImportedTasks> tasks = {};
    /// For the template `gymnasium`: as GymSource reads it, or empty for CartPole. A module is copied into
    /// the project if it is in `sourceFolder`.
    QString source = {};
    QString sourceFolder = ".";
};

} // namespace es
