#include "project.h"

#include "yamlfile.h"

#include "core/base/files.h"

#include <QDir>

namespace es {

Result<Project> Project::open(const QString &folder)
{
    Project project;
    project.folder = absolutePath(folder);
    if (!QFileInfo(project.folder).isDir()) {
        return fail(ErrorCode::NotFound,
                    QFileInfo::exists(project.folder) ? "This is not a folder." : "There is no such folder.",
                    "Name a project's folder. A built-in is not one; make a project with: envctl init NAME "
                    "--template grid",
                    project.folder);
    }
    project.manifestPath = findManifest(project.folder);
    if (project.manifestPath.isEmpty()) {
        return fail(ErrorCode::NotFound, "This folder has no openenv.yaml, so it is not a project.",
                    "Choose a project's folder, or make one with: envctl init NAME --template grid",
                    project.folder);
    }
    const Result<YamlValue> manifest = YamlValue::read(project.manifestPath);
    if (!manifest)
        return Failure(manifest.error());
    const YamlValue studio = (*manifest)["envstudio"];
    if (const Result<> supported = studio["format"].requireVersionUpTo(projectFormatVersion); !supported)
        return Failure(supported.error());

    project.levelPath = findLevel(project.folder);
    const QString kind = studio["kind"].text().toLower();
    if (project.levelPath.isEmpty() && kind == "grid")
        return fail(ErrorCode::NotFound, "This grid project has no level.yaml.", {}, project.folder);
    if (project.levelPath.isEmpty() || (!kind.isEmpty() && kind != "grid")) {
        return fail(ErrorCode::Unsupported, "This is not a grid project, and EnvStudio starts only those.",
                    "Start its server yourself, then connect to its URL.", project.folder);
    }

    project.readmePath = findFile(project.folder, {"README.md"});
    project.name = (*manifest)["name"].text().trimmed();
    if (project.name.isEmpty())
        project.name = QDir(project.folder).dirName();
    project.description = (*manifest)["description"].text().trimmed();
    project.version = (*manifest)["version"].text().trimmed();
    project.author = (*manifest)["author"].text().trimmed();
    return project;
}

QString Project::findManifest(const QString &folder)
{
    return findFile(folder, {"openenv.yaml", "openenv.yml"});
}

QString Project::findLevel(const QString &folder)
{
    return findFile(folder, {"level.yaml", "level.yml"});
}

} // namespace es
