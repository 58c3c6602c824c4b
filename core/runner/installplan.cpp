#include "installplan.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/project/target.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QUrl>

namespace es {
namespace {

struct RequirementList
{
    QString source;
    QStringList lines;
};

/// Follows included files, and drops the project itself, whose installation would write into its folder.
Result<QStringList> readRequirements(const QString &path, int depth = 0)
{
    static const QRegularExpression included(R"(\A(-r|--requirement|-c|--constraint)[ =]*(\S+))");
    static const QRegularExpression itself(R"(\A(-e|--editable)?[ =]*\./?(\[.*\])?\s*(#.*)?\z)");
    constexpr int deepest = 8;
    const Result<QString> text = readText(path);
    if (!text || depth > deepest)
        return text ? fail(ErrorCode::InvalidInput, "This file includes itself.", {}, path)
                    : Failure(text.error());
    QStringList lines;
    for (const QString &written : QString(*text).remove("\\\n").split('\n')) {
        const QString line = written.trimmed();
        const QRegularExpressionMatch match = included.match(line);
        if (match.hasMatch() && match.captured(1).contains("-r")) {
            ES_ASSIGN_OR_RETURN(
                QStringList inner,
                readRequirements(QFileInfo(path).dir().filePath(match.captured(2)), depth + 1));
            lines += inner;
        } else if (match.hasMatch()) {
            // The comment makes a change of the constraints a change of this list.
            const QString constraints = QFileInfo(path).dir().filePath(match.captured(2));
            lines.append("-c " + QUrl::fromLocalFile(constraints).toEncoded() + " # "
                         + shortHash(skimText(constraints).toUtf8()));
        } else if (!line.isEmpty() && !line.startsWith('#') && !itself.match(line).hasMatch()) {
            lines.append(line);
        }
    }
    return lines;
}

/// The list that the project's Dockerfile installs comes first, since that one is known to be complete.
Result<std::vector<RequirementList>> requirementLists(const QDir &root, const Pyproject &pyproject)
{
    static const QRegularExpression installsFile(R"(\binstall\b.*-r\s+(\S*requirements\S*\.txt))");
    const QString recipe = skimText(Project::findDockerfile(root.path())).remove("\\\n");
    QStringList files{findFile(root.path(), {"requirements.txt"}),
                      findFile(root.filePath("server"), {"requirements.txt"})};
    if (recipe.contains("server/requirements.txt"))
        files.swapItemsAt(0, 1);
    files.removeAll(QString());

    std::vector<RequirementList> lists;
    if (!files.isEmpty()) {
        ES_ASSIGN_OR_RETURN(const QStringList lines, readRequirements(files.first()));
        if (!lines.isEmpty())
            lists.push_back({files.first(), lines});
    }
    if (!pyproject.dependencies.isEmpty())
        lists.insert(recipe.contains(installsFile) ? lists.end() : lists.begin(),
                     {pyproject.path, pyproject.dependencies});
    if (lists.empty())
        lists.push_back({{}, {"openenv"}});
    return lists;
}

class Installer
{
public:
    Installer(const InstallPlan &plan, QString project, QString uv)
        : m_plan(plan), m_project(std::move(project)), m_uv(std::move(uv))
    {
    }

    std::vector<Command> makeEnvironment() const
    {
        const QString venv = m_plan.folder + "/venv";
        if (m_uv.isEmpty())
            return {command("python3", {"-m", "venv", venv})};
        // The first follows the project's wish for a version, which may not be on offer.
        return {
            command(m_uv, {"venv", "--clear", venv}),
            command(m_uv, {"venv", "--clear", "--no-project", "--no-config", "--python", "python3", venv})};
    }

    /// Keeps an existing environment, since a run may be using it while a cancelled install is repeated.
    Command keepEnvironment(const QString &pythons) const
    {
        return m_uv.isEmpty() ? makeEnvironment().front()
                              : command(m_uv, {"venv", "--allow-existing", "--no-project", "--python",
                                               pythons, m_plan.folder + "/venv"});
    }

    Command installLocked() const
    {
        Command sync = command(
            m_uv, {"sync", "--locked", "--no-install-project", "--no-dev", "--python", m_plan.python()});
        sync.variables.insert("UV_PROJECT_ENVIRONMENT", m_plan.folder + "/venv");
        return sync;
    }

    Command install(const QStringList &what) const
    {
        if (m_uv.isEmpty())
            return command(m_plan.python(),
                           QStringList{"-m", "pip", "install", "--disable-pip-version-check", "--no-input"}
                               + what);
        return command(m_uv, QStringList{"pip", "install", "--python", m_plan.python()} + what);
    }

private:
    Command command(const QString &program, const QStringList &arguments) const
    {
        Command made{program, arguments, {}, m_project, InheritedCredentials::OfPackageSources};
        // A venv.py or pip.py in the project must not stand in for the real one.
        made.variables.insert("PYTHONSAFEPATH", "1");
        made.variables.insert("VIRTUAL_ENV", m_plan.folder + "/venv");
        made.variables.insert("NO_COLOR", "1");
        return made;
    }

    const InstallPlan &m_plan;
    const QString m_project;
    const QString m_uv;
};

} // namespace

Result<InstallPlan> InstallPlan::make(const QString &projectFolder, const Pyproject &pyproject,
                                      const QString &uv)
{
    ES_ASSIGN_OR_RETURN(const auto lists, requirementLists(QDir(projectFolder), pyproject));
    InstallPlan plan;
    plan.folder = folderFor(projectFolder);
    const Installer installer(plan, projectFolder, uv);
    const QString lock = findFile(projectFolder, {"uv.lock", "poetry.lock"});
    const QString pins = plan.folder + "/locked.txt";
    QByteArray decisive = pyproject.installSettings.toUtf8() + readFile(lock).value_or(QByteArray());

    Step packages{"Installing its packages", {}};
    Error unfit;
    for (const RequirementList &list : lists) {
        const bool uvReadsIt = !uv.isEmpty() && list.source == pyproject.path && !pyproject.path.isEmpty()
                               && !pyproject.hasDynamicDependencies && pyproject.sources.ofPoetry.isEmpty();
        const Result<QStringList> sourced = pyproject.sources.appliedTo(list.lines, !uv.isEmpty());
        if (!sourced && !uvReadsIt) {
            unfit = sourced.error();
            unfit.place = pyproject.path;
            continue;
        }
        const QStringList lines = sourced.value_or(list.lines);
        const QString copy = compose("%1/requirements-%2.txt", plan.folder, plan.files.size());
        const QString file = uvReadsIt ? pyproject.path : copy;
        plan.files.insert(copy, lines.join('\n'));
        decisive += lines.join('\n').toUtf8();
        plan.requirements += lines;
        if (packages.ways.empty())
            plan.source = list.source;
        else
            plan.supplementStep = Step{"Installing its other list too", {installer.install({"-r", file})}};
        if (uvReadsIt && lock.endsWith("uv.lock"))
            packages.ways.push_back(installer.installLocked());
        // A lock file that has fallen behind still says which versions worked. uv splits -c at spaces.
        if (!lock.isEmpty())
            packages.ways.push_back(
                installer.install({"-r", file, "-c", QUrl::fromLocalFile(pins).toEncoded()}));
        packages.ways.push_back(installer.install({"-r", file}));
    }
    if (packages.ways.empty())
        return Failure(unfit);
    plan.requirements.removeDuplicates();
    plan.lock = lock;
    plan.steps = {{"Making a Python environment", installer.makeEnvironment()},
                  packages,
                  {packages.activity, {installer.install({"uvicorn", "websockets"})}}};
    plan.fingerprint = shortHash(decisive).toUtf8();
    return plan;
}

InstallPlan InstallPlan::ofTool(const QString &title, const QString &folderName, const QStringList &packages,
                                const QString &pythons)
{
    const QString uv = findUv();
    InstallPlan plan;
    plan.folder = cacheFolder(folderName);
    plan.subject = title;
    // The installer runs in the tool's own folder, where it finds no project's settings or modules.
    const Installer installer(plan, plan.folder, uv);
    plan.steps = {{"Making a Python environment for " + title, {installer.keepEnvironment(pythons)}},
                  {"Installing " + title, {installer.install(packages)}}};
    // isDone() matches a prefix, so a stamp with more packages counts too. The space ends the last name.
    plan.fingerprint = packages.join(' ').toUtf8() + ' ';
    return plan;
}

QString InstallPlan::findUv()
{
    const QString onPath = QStandardPaths::findExecutable("uv");
    // A desktop session often lacks the folder that uv's installer adds to the shell's PATH.
    return onPath.isEmpty() ? QStandardPaths::findExecutable("uv", {QDir::home().filePath(".local/bin")})
                            : onPath;
}

QString InstallPlan::folderFor(const QString &projectFolder)
{
    // The projects of one adapter need the same packages.
    const bool isAdapter = projectFolder.startsWith(adaptersFolder() + '/');
    return cacheFolder("python", isAdapter ? QFileInfo(projectFolder).path() : projectFolder);
}

bool InstallPlan::isDone() const
{
    return readFile(stampPath()).value_or(QByteArray()).startsWith(fingerprint)
           && QFileInfo(python()).isExecutable();
}

std::optional<InstallPlan> InstallPlan::supplement() const
{
    InstallPlan plan = *this;
    plan.fingerprint += " and its other list";
    if (!supplementStep || plan.isDone())
        return std::nullopt;
    plan.steps = {*supplementStep};
    return plan;
}

InstallPlan InstallPlan::withVariables(const Variables &variables) const
{
    const QString listed = requirements.join('\n');
    InstallPlan plan = *this;
    for (const auto &[name, value] : variables.asKeyValueRange()) {
        if (!listed.contains("${" + name + '}') && !isForPackageSources(name))
            continue;
        for (Step &step : plan.steps) {
            for (Command &way : step.ways)
                way.variables.insert(name, value);
        }
    }
    return plan;
}

Result<> InstallPlan::writeFiles() const
{
    QMap<QString, QString> all = files;
    // The lock file is parsed here and not in make(), since that takes longer than a restart.
    if (!lock.isEmpty())
        all.insert(folder + "/locked.txt", readLockedVersions(lock).value_or(QStringList()).join('\n'));
    for (auto file = all.cbegin(); file != all.cend(); ++file)
        ES_RETURN_IF_FAILED(writeFile(file.key(), file->toUtf8() + '\n'));
    return {};
}

} // namespace es
