#include "project.h"

#include "openappfile.h"
#include "yamlfile.h"

#include "core/base/files.h"
#include "core/base/platform.h"
#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>

namespace es {
namespace {

bool hasPythonServer(const QString &folder)
{
    return std::ranges::any_of(QStringList{"server/app.py", "app.py", "main.py"},
                               [&](const QString &file) { return QFileInfo::exists(folder + '/' + file); });
}

Result<Project::Kind> kindOf(const Project &project, const YamlValue &declared)
{
    const QString kind = declared.text().trimmed().toLower();
    if (kind == "python")
        return Project::Kind::Python;
    if (kind == "cpp" || kind == "c++")
        return Project::Kind::Cpp;
    if (!kind.isEmpty() && kind != "grid" && kind != "openapp")
        return declared.complaint(compose("\"%1\" is not a kind of project.", kind),
                                  "Use python, cpp, grid or openapp.");
    const bool hasLevel = !Project::findLevel(project.folder).isEmpty();
    if (kind == "grid" && !hasLevel)
        return fail(ErrorCode::NotFound, "This grid project has no level.yaml.", {}, project.folder);
    const bool hasOpenAppFile = !Project::findOpenAppFile(project.folder).isEmpty();
    if (kind == "openapp" && !hasOpenAppFile)
        return fail(ErrorCode::NotFound, "This browser project has no openapp.yaml.", {}, project.folder);
    if (!kind.isEmpty())
        return kind == "grid" ? Project::Kind::Grid : Project::Kind::OpenApp;
    if (hasPythonServer(project.folder) || (!hasLevel && !hasOpenAppFile))
        return Project::Kind::Python;
    return hasLevel ? Project::Kind::Grid : Project::Kind::OpenApp;
}

/// The parser gives the same for "null", "~" and nothing at all.
QString asWrittenIn(const QString &text, const YamlValue &entry)
{
    const QRegularExpression null(compose(R"(\b%1["']?\s*:\s+(null|Null|NULL|~)\s*([,}#]|$))", entry.name()));
    return entry.exists() ? entry.text()
                          : null.match(text.section('\n', entry.line(), entry.line())).captured(1);
}

Result<> readVariables(const YamlValue &variables, const QString &text, Variables &read)
{
    if (variables.exists() && !variables.isMap())
        return variables.complaint("variables should give each name a value.", "For example: MAX_STEPS: 20");
    for (const YamlValue &entry : variables.children()) {
        if (const Result<> named = checkVariableName(entry.name()); !named)
            return entry.complaint(named.error().message, named.error().hint);
        if (entry.isMap() || entry.isList())
            return entry.complaint(compose("The variable %1 should be a text or a number.", entry.name()));
        read.insert(entry.name(), asWrittenIn(text, entry));
    }
    return {};
}

Result<> readManifest(const YamlValue &manifest, const QString &text, Project &project)
{
    const YamlValue studio = manifest["envstudio"];
    ES_RETURN_IF_FAILED(studio["format"].requireVersionUpTo(projectFormatVersion));
    if (const QString name = manifest["name"].text().trimmed(); !name.isEmpty())
        project.name = name;
    project.id = studio["id"].text().trimmed();
    project.description = manifest["description"].text().trimmed();
    project.version = manifest["version"].text().trimmed();
    project.author = manifest["author"].text().trimmed();
    project.app = manifest["app"].text().trimmed();
    project.looks = {{"views", studio["views"].toJson()}, {"boards", studio["boards"].toJson()}};
    project.port = manifest["port"].text().toUShort();
    for (const YamlValue &path : studio["ignore"].oneOrMany()) {
        if (!path.text().isEmpty())
            project.ignored.append(path.text());
    }
    if (const Result<> read = readVariables(manifest["variables"], text, project.variables); !read)
        project.flaw = read.error();
    ES_ASSIGN_OR_RETURN(project.allowsReplay, studio["replay"].boolean(true));
    if (studio["workers"].exists())
        project.workers = studio["workers"].text().trimmed().toLower();
    if (const Result<int> count = workerCount(project.workers); !count)
        return studio["workers"].complaint(count.error().message);
    ES_ASSIGN_OR_RETURN(project.kind, kindOf(project, studio["kind"]));
    return {};
}

} // namespace

Result<int> workerCount(const QString &text)
{
    // Each worker takes the memory of the whole project.
    constexpr int mostAutomatic = 8;
    const int count = text == "auto" ? std::min(platform::usableCores(), mostAutomatic) : text.toInt();
    if (count >= 1 && count <= limits::workers)
        return count;
    return fail(ErrorCode::Usage,
                compose("The workers should be auto, or a number from 1 to %1.", limits::workers));
}

Result<Project> Project::open(const QString &folder)
{
    return openWith(folder, std::nullopt);
}

Result<Project> Project::openWith(const QString &folder, const std::optional<QString> &manifestText)
{
    Project project;
    project.folder = absolutePath(folder);
    if (!QFileInfo(project.folder).isDir()) {
        return fail(ErrorCode::NotFound,
                    QFileInfo::exists(project.folder) ? "This is not a folder." : "There is no such folder.",
                    "If it was moved, open it where it is now. To make a project: envctl init NAME",
                    project.folder);
    }
    project.manifestPath = findManifest(project.folder);
    if (project.manifestPath.isEmpty()) {
        return fail(ErrorCode::NotFound, "This folder has no openenv.yaml, so it is not a project.",
                    "Choose a project's folder, or make one with: envctl init NAME", project.folder);
    }
    project.name = QDir(project.folder).dirName();
    project.readmePath = findFile(project.folder, {"README.md"});

    const Result<QString> text = manifestText ? *manifestText : readText(project.manifestPath);
    if (!text && text.error().code == ErrorCode::NotUtf8)
        return Failure(text.error());
    const Result<YamlValue> manifest =
        text.and_then([&](const QString &read) { return YamlValue::parse(read, project.manifestPath); });
    Result<> read =
        manifest.and_then([&](const YamlValue &root) { return readManifest(root, *text, project); });
    // OpenEnv's server never reads the manifest, so Python projects run with any mistake in it.
    const bool isOurs = text.value_or(QString()).contains(QRegularExpression("(?im)^envstudio *:"));
    const bool hasRules = !findLevel(project.folder).isEmpty() || !findOpenAppFile(project.folder).isEmpty();
    if (!manifest && !isOurs && (hasPythonServer(project.folder) || !hasRules)) {
        project.kind = Kind::Python;
        project.flaw = manifest.error();
        read = {};
    }
    if (project.kind == Kind::Grid)
        project.rulesPath = findLevel(project.folder);
    if (project.kind == Kind::OpenApp) {
        project.rulesPath = findOpenAppFile(project.folder);
        project.namesAddresses = namesOpenAppAddresses(project.rulesPath, project.variables);
    }
    return read.map([&] { return project; });
}

QStringList Project::ignoredAfterEdit() const
{
    return kind == Kind::Grid ? ignored + QStringList(levelInState) : ignored;
}

QProcessEnvironment Project::processVariables(const Variables &overriding) const
{
    const QProcessEnvironment inherited = inheritedVariables(InheritedCredentials::None);
    QProcessEnvironment given;
    for (const auto &[key, value] : variables.asKeyValueRange()) {
        if (!inherited.contains(key))
            given.insert(key, value);
    }
    for (const auto &[key, value] : overriding.asKeyValueRange())
        given.insert(key, value);
    return given;
}

QString Project::findManifest(const QString &folder)
{
    return findFile(folder, {"openenv.yaml", "openenv.yml"});
}

QString Project::findLevel(const QString &folder)
{
    return findFile(folder, {"level.yaml", "level.yml"});
}

QString Project::findOpenAppFile(const QString &folder)
{
    return findFile(folder, {"openapp.yaml", "openapp.yml"});
}

QString Project::imageHint() const
{
    return kind != Kind::Python || findDockerfile(folder).isEmpty()
               ? QString()
               : "If it is no ASGI app, run its image: envctl build --no-verify prints a name, and "
                 "docker:NAME opens it.";
}

QString Project::findDockerfile(const QString &folder)
{
    const QString inRoot = findFile(folder, {"Dockerfile"});
    return inRoot.isEmpty() ? findFile(folder + "/server", {"Dockerfile"}) : inRoot;
}

QStringList Project::findAll(const QString &folder)
{
    constexpr qsizetype mostFolders = 3000;
    QStringList found;
    QStringList folders{absolutePath(folder)};
    for (qsizetype index = 0; index < std::min(folders.size(), mostFolders); ++index) {
        const QDir current(folders[index]);
        if (!findManifest(current.path()).isEmpty()) {
            found.append(current.path());
            continue;
        }
        for (const QString &name : current.entryList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks)) {
            if (folders.size() < mostFolders && !isGeneratedFolder(current.filePath(name)))
                folders.append(current.filePath(name));
        }
    }
    return found;
}

bool isGeneratedFolder(const QString &path)
{
    const QString name = path.section('/', -1);
    return name.startsWith('.') || name.endsWith(".egg-info")
           || QStringList{"__pycache__", "node_modules", "site-packages", "envhost-src"}.contains(name)
           || std::ranges::any_of(QStringList{"pyvenv.cfg", "CMakeCache.txt", "conda-meta"},
                                  [&](const QString &mark) { return QFileInfo::exists(path + '/' + mark); });
}

Result<> checkVariableName(const QString &name)
{
    static const QRegularExpression allowed(R"(\A[A-Za-z_][A-Za-z0-9_]*\z)");
    if (allowed.match(name).hasMatch())
        return {};
    return fail(ErrorCode::Usage, compose("\"%1\" cannot be a variable's name.", shortened(name, 60)),
                "Use letters, digits and underscores, and no digit first.");
}

} // namespace es
