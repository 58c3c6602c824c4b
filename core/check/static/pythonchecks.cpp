#include "staticchecks.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/project/dockerfile.h"
#include "core/runner/installplan.h"

namespace es {
namespace {

QString dockerfileText(const Project &project)
{
    static const QRegularExpression comment(R"(^\s*#.*$)", QRegularExpression::MultilineOption);
    return skimText(Project::findDockerfile(project.folder)).remove(comment);
}

/// "Foo_Bar[x]>=1" gives "foo-bar".
QString packageName(const QString &requirement)
{
    static const QRegularExpression name(R"([\w.-]+)");
    static const QRegularExpression separators("[-_.]+");
    return name.match(requirement).captured().toLower().replace(separators, "-");
}

/// The lowest minor version of Python 3 that pyproject.toml allows, or 0.
int requiredPython(const Survey &survey)
{
    static const QRegularExpression required(R"([>=~]=\s*3\.(\d+))");
    return required.match(survey.pyproject ? survey.pyproject->pythonVersions : QString())
        .captured(1)
        .toInt();
}

int pythonInUse(const Json &surveyed)
{
    return valueAt(surveyed, "/version/1").get<int>();
}

/// The lowest minor version of Python 3 that the project will be run with, or 0.
int intendedPython(const Project &project, const Survey &survey)
{
    static const QRegularExpression image(R"((?i)\bFROM\s.*python:?3\.(\d+))");
    return std::max(requiredPython(survey), image.match(dockerfileText(project)).captured(1).toInt());
}

} // namespace

void checkPyproject(const StaticInput &input)
{
    const auto &[builder, project, declared, survey, stop] = input;
    if (!survey.pyproject) {
        Finding broken = findingOf(survey.pyproject.error());
        broken.error.hint = "No package can be installed until this file is valid.";
        return builder.fail(Check::Pyproject, broken);
    }
    const Pyproject &pyproject = *survey.pyproject;
    if (pyproject.path.isEmpty())
        return builder.skip({Check::Pyproject}, "The project has no pyproject.toml.");
    QString wanted = pyproject.dependencies.join('\n') + dockerfileText(project);
    for (const QString &folder : {project.folder, project.folder + "/server"})
        wanted += skimText(findFile(folder, {"requirements.txt"}));
    if (survey.usesFramework() && !pyproject.hasDynamicDependencies
        && !wanted.contains("openenv", Qt::CaseInsensitive)) {
        builder.fail(Check::Pyproject,
                     finding("The server imports openenv, which no list of dependencies names.",
                             "Add \"openenv\" to the dependencies.",
                             placeOfMatch(pyproject.path, "^dependencies")));
    }
    if (pyproject.name.isEmpty() && !pyproject.dependencies.isEmpty()) {
        builder.fail(Check::Pyproject, finding("[project] has no name, so it cannot be installed.",
                                               "Add one, as in name = \"my-game\".",
                                               placeOfMatch(pyproject.path, R"(^\[project\])")));
    }
    if (survey.isByOwnPython && pythonInUse(*survey.python) < requiredPython(survey)) {
        builder.warn(Check::Pyproject,
                     finding(compose("The project asks for Python 3.%1, and is run here with 3.%2.",
                                     requiredPython(survey), pythonInUse(*survey.python)),
                             "Choose a later one with --python, or in the run settings.",
                             placeOfMatch(pyproject.path, "^requires-python")));
    }
    builder.pass(Check::Pyproject);
}

void checkLock(const StaticInput &input)
{
    const auto &[builder, project, declared, survey, stop] = input;
    if (!survey.pyproject || survey.pyproject->dependencies.isEmpty())
        return builder.skip({Check::Lock}, "No dependencies can be read from pyproject.toml.");
    const QString lock = findFile(project.folder, {"uv.lock", "poetry.lock"});
    const QString dockerfile = dockerfileText(project);
    const auto withFix = [&](Finding found) {
        if (const QString uv = InstallPlan::findUv(); !uv.isEmpty() && !lock.endsWith("poetry.lock"))
            found.fix =
                Fix{"Run uv lock",
                    {},
                    Command{uv, {"lock"}, {}, project.folder, InheritedCredentials::OfPackageSources}};
        return found;
    };
    if (lock.isEmpty()) {
        // Many Dockerfiles first test whether uv.lock exists.
        const bool isNeeded = dockerfile.contains(QRegularExpression("uv sync.*--(frozen|locked)"))
                              && !dockerfile.contains("-f uv.lock");
        Finding missing = withFix(finding(
            isNeeded ? "There is no uv.lock, and the Dockerfile installs from it."
                     : "There is no lock file, so the next build may get other versions than you tested.",
            "Run \"uv lock\", and keep uv.lock with the project.", survey.pyproject->path));
        missing.isWarning = !isNeeded;
        return builder.fail(Check::Lock, missing);
    }
    Result<QStringList> locked = readLockedNames(lock);
    if (!locked) {
        Finding broken = findingOf(locked.error());
        broken.error.hint = "Delete it, and lock again.";
        return builder.fail(Check::Lock, broken);
    }
    std::ranges::transform(*locked, locked->begin(), packageName);
    QStringList absent;
    for (const QString &dependency : survey.pyproject->dependencies) {
        // A dependency with a marker may be for no Python that the project allows.
        if (!dependency.contains(';') && !locked->contains(packageName(dependency)))
            absent.append(packageName(dependency));
    }
    if (absent.isEmpty())
        return builder.pass(Check::Lock);
    Finding behind =
        withFix(finding(compose("The lock file has fallen behind: it lacks %1.", absent.join(", ")),
                        "Lock again.", placeOfMatch(survey.pyproject->path, "^dependencies")));
    if (absent.contains("openenv") && locked->contains("openenv-core"))
        behind.error.message += " It has openenv-core, the old name.";
    behind.isWarning = !dockerfile.contains(QRegularExpression("uv sync.*--locked"));
    builder.fail(Check::Lock, behind);
}

void checkSyntax(const StaticInput &input)
{
    const auto &[builder, project, declared, survey, stop] = input;
    constexpr int mostFiles = 20;
    if (!survey.python)
        return builder.skip({Check::Syntax}, survey.python.error().summary());
    const int parser = pythonInUse(*survey.python);
    const int intended = intendedPython(project, survey);
    int broken = 0;
    for (const QString &name : survey.pythonFiles) {
        const Json &facts = survey.factsOf(name);
        if (!hasMember(facts, "error") || ++broken > mostFiles)
            continue;
        Finding found = finding(textOf(facts["error"]) + '.',
                                "Python cannot import this file until the line is corrected.",
                                compose("%1:%2", survey.pathOf(name), facts.value("line", 1)));
        // What Python 3.12 and later added: free use of quotes in f-strings, and type parameters.
        const QString line = skimText(survey.pathOf(name))
                                 .section('\n', facts.value("line", 1) - 1, facts.value("line", 1) - 1);
        const bool mayBeNewer = intended > parser
                                && (found.error.message.contains("f-string")
                                    || line.contains(QRegularExpression(
                                        R"(\b[ft]["']|^\s*(type \w+|(def|class) \w+\[|except [\w.]+,))")));
        found.isWarning = mayBeNewer || member(facts, "imported") != true;
        if (mayBeNewer)
            found.error.hint =
                compose("Python 3.%1 has read it, and the project is for 3.%2, which may take it. "
                        "Choose that interpreter to be sure.",
                        parser, intended);
        else if (found.isWarning)
            found.error.hint += " Neither the server nor the client seems to import this file.";
        builder.fail(Check::Syntax, found);
    }
    builder.pass(Check::Syntax, counted(survey.pythonFiles.size(), "file") + '.');
}

void checkEntryPoints(const StaticInput &input)
{
    const auto &[builder, project, declared, survey, stop] = input;
    static const QRegularExpression served(
        R"((?:uvicorn|gunicorn|hypercorn)\b.*?\s([A-Za-z_][\w.]*:[A-Za-z_]\w*)(?!\S))");
    if (!*survey.launch)
        return builder.fail(Check::EntryPoints, findingOf(survey.launch->error()));
    if (!survey.python)
        return builder.skip({Check::EntryPoints}, survey.python.error().summary());
    const auto check = [&](const QString &entryPoint, const QString &user, const QString &path,
                           bool isWarning) {
        const QString reason = entryPoint.contains(':') ? whyNotImportable(survey, entryPoint) : QString();
        if (reason.isEmpty())
            return;
        Finding found = finding(compose("%1 names %2, but %3.", user, entryPoint, reason),
                                "Write the entry point as module:name, with a name that the module defines.",
                                placeOfMatch(path, "^[^#\n]*" + QRegularExpression::escape(entryPoint)));
        found.isWarning = isWarning;
        builder.fail(Check::EntryPoints, found);
    };
    check(served.match(ImageFacts::read(dockerfileText(project)).command).captured(1),
          "The Dockerfile's command", Project::findDockerfile(project.folder), false);
    if (survey.pyproject)
        check(survey.pyproject->serverScript, "The script \"server\"", survey.pyproject->path, false);
    // No server reads the manifest's app, so a wrong one only warns.
    check(QString(project.app).replace('/', '.').replace(".py:", ":"), "The manifest's app",
          project.manifestPath, true);
    builder.pass(Check::EntryPoints);
}

QString whyNotImportable(const Survey &survey, const QString &entryPoint)
{
    const QString module = entryPoint.section(':', 0, 0).trimmed();
    const QString name = entryPoint.section(':', 1).section('.', 0, 0).trimmed();
    // An image may copy a folder's content to where it runs, so any file with that ending may be the one.
    const QString ending = '/' + QString(module).replace('.', '/') + ".py";
    QStringList files{survey.fileOfModule(module)};
    std::ranges::copy_if(survey.pythonFiles, std::back_inserter(files),
                         [&](const QString &file) { return file.endsWith(ending); });
    files.removeAll(QString());
    if (files.isEmpty())
        return "the project has no such module";
    const bool isDefined = std::ranges::any_of(files, [&](const QString &file) {
        const Json &names = member(survey.factsOf(file), "names");
        return names.is_null() || std::ranges::any_of(names, [&](const Json &each) {
                   return each == "*" || textOf(each) == name;
               });
    });
    return isDefined ? QString() : compose("%1 does not define %2", files.first(), name);
}

} // namespace es
