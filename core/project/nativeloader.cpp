#include "nativeloader.h"

#include "levelset.h"
#include "openappfile.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "envs/grid/gridworld.h"
#include "envs/openapp/openapp.h"

#include <QFileInfo>
#include <QLibrary>

namespace es {
namespace {

Result<SharedEnvironment> loadPlugin(const QString &path)
{
    // Never unloaded: a worker may still be inside the plugin when its last session ends.
    QLibrary library(path);
    library.setLoadHints(QLibrary::ResolveAllSymbolsHint | QLibrary::PreventUnloadHint);
    if (!library.load())
        return fail(ErrorCode::InvalidInput, "The plugin cannot be loaded. " + library.errorString());
    const auto entry = reinterpret_cast<const es_environment *(*)()>(library.resolve(ENVSTUDIO_ENTRY_POINT));
    if (!entry) {
        return fail(ErrorCode::InvalidInput, "This library is not an EnvStudio plugin.",
                    "End its source with ENVSTUDIO_PLUGIN(YourEnvironment).", path);
    }
    return Environment::load(*entry());
}

/// Equal for levels that start alike.
std::string layoutHash(const grid::Level &level)
{
    QByteArray layout = QByteArray::number(level.columns);
    for (const grid::Tile &tile : level.tiles)
        layout += static_cast<char>(tile.kind);
    for (const grid::Position start : level.starts)
        layout += ' ' + QByteArray::number(static_cast<qint64>(level.indexOf(start)));
    return shortHash(layout).toStdString();
}

/// One level, or a set of them as tasks.
Result<SharedEnvironment> loadLevels(const QString &path, Json metadata)
{
    ES_ASSIGN_OR_RETURN(Levels levels, readLevels(path));
    if (auto *level = std::get_if<grid::Level>(&levels))
        return loadLevel(std::move(*level), metadata);
    auto &set = std::get<grid::LevelSet>(levels);
    for (const grid::LevelSet::Split &split : set.splits) {
        const auto listed = [](const grid::LevelSet::Entry &entry) {
            return Json{{"id", entry.id},
                        {"rows", entry.level.rows},
                        {"columns", entry.level.columns},
                        {"layout_hash", layoutHash(entry.level)}};
        };
        metadata["splits"].push_back(
            {{"name", split.name}, {"tasks", mapped<Json::array_t>(split.entries, listed)}});
    }
    if (set.splits.front().entries.front().level.hasTargets())
        metadata.emplace("description", "Push a box onto every target, in as few steps as you can.");
    // The server declares the arguments that choose a task.
    metadata["reset"] = {{"type", "object"}, {"properties", Json::object()}};
    const auto shared = std::make_shared<const grid::LevelSet>(std::move(set));
    return Environment::load(grid::table(shared.get()), shared, metadata);
}

} // namespace

QStringList namesOf(const BuiltIns &builtIns)
{
    return mapped(builtIns, &BuiltIn::name);
}

Result<SharedEnvironment> loadNative(const Target &target, const BuiltIns &builtIns)
{
    switch (target.kind) {
    case Target::Kind::BuiltIn:
        if (const auto found = std::ranges::find(builtIns, target.location, &BuiltIn::name);
            found != builtIns.end())
            return found->load();
        return fail(ErrorCode::NotFound, compose("There is no built-in \"%1\".", target.location));
    case Target::Kind::Project:
    case Target::Kind::ReasoningGym:
    case Target::Kind::Gymnasium:
        return Project::open(target.manifestFolder()).and_then(loadProject);
    case Target::Kind::Level:
        return loadLevels(target.location,
                          {{"name", QFileInfo(target.location).completeBaseName().toStdString()}});
    case Target::Kind::Plugin:
        return loadPlugin(target.location);
    case Target::Kind::Url:
    case Target::Kind::Docker:
    case Target::Kind::Space:
        break;
    }
    return fail(ErrorCode::Usage,
                "A URL, an image or a Space has its own server, and cannot be served from here.",
                "Name a built-in, a project without code, a level file or a plugin.");
}

Result<SharedEnvironment> loadProject(const Project &project)
{
    if (project.hasCode()) {
        return fail(ErrorCode::Usage, "A Python or C++ project runs in a process of its own.",
                    "Serve it with: envctl serve", project.folder);
    }
    const QString readme = project.readmePath.isEmpty() ? QString() : skimText(project.readmePath);
    Json metadata = Json::object();
    for (const auto &[key, value] : {std::pair("name", project.name),
                                     {"description", project.description},
                                     {"version", project.version},
                                     {"author", project.author},
                                     {"readme_content", readme}}) {
        if (!value.isEmpty())
            metadata[key] = value.toStdString();
    }
    if (project.kind == Project::Kind::OpenApp) {
        return readOpenAppSettings(project.rulesPath, project.variables)
            .and_then([&](openapp::Settings settings) { return loadOpenApp(std::move(settings), metadata); });
    }
    return loadLevels(project.rulesPath, metadata);
}

Result<SharedEnvironment> loadLevel(grid::Level level, const Json &metadata)
{
    const auto shared = std::make_shared<const grid::Level>(std::move(level));
    return Environment::load(grid::table(shared.get()), shared, metadata);
}

Result<SharedEnvironment> loadOpenApp(openapp::Settings settings, const Json &metadata)
{
    openapp::Hosted hosted = openapp::host(std::move(settings));
    hosted.description.update(metadata);
    return Environment::load(hosted.table, hosted.storage, hosted.description);
}

} // namespace es
