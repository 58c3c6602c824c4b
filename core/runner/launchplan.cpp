#include "launchplan.h"

#include "core/project/dockerfile.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"

#include <QDir>
#include <QRegularExpression>

namespace es {
namespace {

const QRegularExpression &appName()
{
    static const QRegularExpression pattern(R"((?<![\w./:$-])([A-Za-z_][\w.-]*:[A-Za-z_][\w.]*)(?![\w/:]))");
    return pattern;
}

QString appInScript(const QString &path)
{
    static const QRegularExpression call(R"(uvicorn\.run\(\s*(?:app\s*=\s*)?["']([\w.]+:[\w.]+))");
    return call.match(skimText(path)).captured(1);
}

/// What a container's command serves: named outright, or else by the Python or shell file that it runs.
QStringList appsInCommand(const QString &command, const QDir &root)
{
    static const QRegularExpression script(R"((?:-m\W+([\w.]+))|([\w./-]+)\.(py|sh)\b)");
    if (const QRegularExpressionMatch named = appName().match(command); named.hasMatch())
        return {named.captured(1)};
    const QRegularExpressionMatch match = script.match(command);
    QStringList parts = match.hasCaptured(1) ? match.captured(1).split('.')
                                             : match.captured(2).split('/', Qt::SkipEmptyParts);
    // The path is the container's, and begins with wherever the project was copied to.
    const QString suffix = match.hasCaptured(1) ? QString(".py") : '.' + match.captured(3);
    while (!parts.isEmpty() && (parts.first() == "." || !root.exists(parts.join('/') + suffix)))
        parts.removeFirst();
    if (parts.isEmpty())
        return {};
    const QString path = root.filePath(parts.join('/') + suffix);
    const QString text = skimText(path);
    if (suffix == ".sh")
        return {appName().match(text.split('\n').filter("uvicorn").join(' ')).captured(1)};
    // Any other script, such as one that calls a model, is not to be imported.
    return text.contains("uvicorn") ? QStringList{appInScript(path), parts.join('.') + ":app"}
                                    : QStringList();
}

bool isModuleIn(const QString &folder, const QString &module)
{
    const QString path = folder + '/' + QString(module).replace('.', '/');
    return QFileInfo(path + ".py").isFile() || QFileInfo(path + "/__init__.py").isFile();
}

bool canBeImported(const LaunchPlan &plan, const QString &target)
{
    const QString module = target.section(':', 0, 0);
    return isModuleIn(plan.root, module) || isModuleIn(plan.root + "/src", module)
           || (module.startsWith(plan.package + '.')
               && isModuleIn(plan.root, module.mid(plan.package.size() + 1)));
}

/// Code that is not packaged still imports itself by its folder's name, or by the one in its Dockerfile.
QString packageFor(const Project &project, const QStringList &namedApps)
{
    static const QRegularExpression identifier(R"(\A[A-Za-z_]\w*\z)");
    const QDir root(project.folder);
    QStringList names;
    for (const QString &app : namedApps) {
        if (isModuleIn(project.folder, app.section(':', 0, 0).section('.', 1)))
            names.append(app.section('.', 0, 0));
    }
    if (root.exists("__init__.py"))
        names << root.dirName().replace('-', '_') << QString(project.name).replace('-', '_');
    const auto fits = std::ranges::find_if(names, [&](const QString &name) {
        return identifier.match(name).hasMatch() && !root.exists(name) && !root.exists(name + ".py")
               && !root.exists("src/" + name) && name.compare("openenv", Qt::CaseInsensitive) != 0;
    });
    return fits == names.end() ? QString("openenv_project") : *fits;
}

int importLevelsOf(const QDir &root)
{
    constexpr int mostLevels = 4;
    QString code;
    for (const QDir &folder : {root, QDir(root.filePath("server"))}) {
        for (const QFileInfo &file : folder.entryInfoList({"*.py"}, QDir::Files))
            code += skimText(file.filePath());
    }
    for (int levels = 2; levels <= mostLevels; ++levels) {
        const QString package = root.path().section('/', -levels).replace('/', '.');
        // An indented import does not count: it is usually a fallback for another that has failed.
        const QRegularExpression statement(
            compose(R"((?m)^(from|import) %1\b)", QRegularExpression::escape(package)));
        if (code.contains(statement) && !root.exists(package.section('.', 0, 0)))
            return levels;
    }
    return 0;
}

} // namespace

Result<LaunchPlan> LaunchPlan::make(const Project &project, const Pyproject &pyproject)
{
    const QDir root(project.folder);
    QStringList named;
    for (const QString &folder : {root.path(), root.filePath("server")}) {
        if (const QString dockerfile = findFile(folder, {"Dockerfile"}); !dockerfile.isEmpty())
            named += appsInCommand(ImageFacts::read(skimText(dockerfile)).command, root);
    }
    named.append(QString(project.app).replace('/', '.').replace(".py:", ":"));
    named = named.filter(":");
    if (!root.exists("envs") && !pyproject.rootPackage.startsWith("envs."))
        named.replaceInStrings(QRegularExpression(R"(\Aenvs\.)"), {});

    LaunchPlan plan;
    plan.package = pyproject.rootPackage.isEmpty() ? packageFor(project, named) : pyproject.rootPackage;
    plan.distribution = pyproject.name;
    plan.version = pyproject.version.isEmpty() ? "0" : pyproject.version;
    plan.importLevels = importLevelsOf(root);
    plan = plan.movedTo(project.folder);

    QStringList wanted =
        named + QStringList{"server.app:app", plan.package + ".server.app:app", "app:app", "main:app"};
    // A module with relative imports works only as part of the package.
    for (const QString &target : std::as_const(named))
        wanted.append(plan.package + '.' + target);
    wanted.removeDuplicates();
    std::ranges::copy_if(wanted, std::back_inserter(plan.targets), std::bind_front(canBeImported, plan));
    if (!plan.targets.isEmpty())
        return plan;
    return fail(
        ErrorCode::NotFound,
        named.isEmpty() ? QString("The project has no server/app.py, app.py or main.py.")
                        : compose("The project has no file for the app %1.", named.first()),
        ("Name its app in the manifest, as in \"app: package.module:app\". " + project.imageHint()).trimmed(),
        project.manifestPath);
}

LaunchPlan LaunchPlan::movedTo(const QString &folder) const
{
    LaunchPlan moved = *this;
    moved.root = folder;
    moved.paths = {folder};
    if (QFileInfo::exists(folder + "/src"))
        moved.paths.append(folder + "/src");
    if (importLevels > 0)
        moved.paths.append(folder.section('/', 0, -importLevels - 1));
    moved.paths.append(compose("%1/%2", cacheFolder("links", folder),
                               shortHash((package + ' ' + distribution + ' ' + version).toUtf8())));
    return moved;
}

Result<> LaunchPlan::writeLinkFolder() const
{
    static const QRegularExpression dotted(R"(\A\w+(\.\w+)*\z)",
                                           QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression separators("[^A-Za-z0-9]+");
    if (!dotted.match(package).hasMatch())
        return fail(ErrorCode::InvalidInput, compose("\"%1\" cannot be a package's name.", package), {},
                    root + "/pyproject.toml");
    const QFileInfo link(paths.last() + '/' + QString(package).replace('.', '/'));
    QDir().mkpath(link.path());
    if (!QFile::link(root, link.filePath()) && !QFileInfo(link.filePath()).isSymLink())
        return fail(ErrorCode::Io, "The link to the project cannot be made.", {}, link.filePath());
    const QString metadata =
        compose("%1/%2-0.dist-info/METADATA", paths.last(), QString(distribution).replace(separators, "_"));
    // Some projects take the framework's own name, and would then answer for its version.
    if (distribution.isEmpty() || distribution.toLower() == "openenv" || QFileInfo::exists(metadata))
        return {};
    return writeFile(
        metadata, compose("Metadata-Version: 2.1\nName: %1\nVersion: %2\n", distribution, version).toUtf8());
}

} // namespace es
