#include "survey.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/runner/pythonrunner.h"

#include <QDir>
#include <QStandardPaths>

namespace es {
namespace {

/// The line of the first match, counted from 1. It is 0 if there is no match.
qsizetype lineOfMatch(const QString &text, const QString &pattern)
{
    const qsizetype at = text.indexOf(QRegularExpression(pattern, QRegularExpression::MultilineOption));
    return at < 0 ? 0 : QStringView(text).left(at).count('\n') + 1;
}

Result<Json> surveyPython(const Survey &survey, const QString &chosen, const EnvUnderTest &env)
{
    const QString python = chosen.isEmpty() ? QStandardPaths::findExecutable("python3") : chosen;
    if (python.isEmpty())
        return fail(ErrorCode::NotFound, "No Python was found to parse the files with.");
    QStringList starts{"client.py", "__init__.py"};
    if (survey.launch && *survey.launch)
        starts.prepend(survey.fileOfModule((*survey.launch)->targets.first().section(':', 0, 0)));
    const Json request{{"root", survey.folder.toStdString()},
                       {"files", jsonList(survey.pythonFiles)},
                       {"starts", jsonList(starts)}};
    // Isolated and without site, so that no file of the project or its packages is run.
    ES_ASSIGN_OR_RETURN(const auto script, env.startScript({python, {"-I", "-S"}}, "survey", request));
    return env.finishScript(script, nullptr, limits::replyTime);
}

void readSources(Survey &survey, const Project &project, const QStringList &names)
{
    static const QRegularExpression cpp(R"(\.(cc|cpp|cxx|h|hh|hpp)\z)");
    static const QRegularExpression rules(R"(def step\w*\(\s*self|\bStep<)");
    for (const QString &name : names) {
        const bool isServed = project.kind == Project::Kind::Cpp ? name.contains(cpp)
                              : !project.hasCode() ? name == QFileInfo(project.rulesPath).fileName()
                                                   : member(survey.factsOf(name), "imported") == true
                                                         && !name.endsWith("client.py");
        if (isServed)
            survey.sources.emplace_back(name, skimText(survey.pathOf(name)));
    }
    std::ranges::stable_partition(survey.sources,
                                  [](const auto &source) { return source.second.contains(rules); });
    std::ranges::stable_partition(survey.sources, [file = survey.environment().first](const auto &source) {
        return source.first == file;
    });
}

} // namespace

Survey Survey::make(const Project &project, const RunOptions &options, const EnvUnderTest &env)
{
    Survey survey;
    survey.folder = project.folder;
    survey.selection = Selection::make(QDir(project.folder).canonicalPath(), {});
    survey.pyproject = Pyproject::read(project.folder);
    if (project.kind == Project::Kind::Python)
        survey.launch = LaunchPlan::make(project, survey.pyproject.value_or(Pyproject()));

    // An image may leave out a client that people import all the same.
    QStringList names = QDir(project.folder).entryList({"*.py"}, QDir::Files);
    for (const OutgoingFile &file : survey.selection ? survey.selection->files : std::vector<OutgoingFile>())
        names.append(file.path);
    names.removeDuplicates();
    survey.pythonFiles = names.filter(QRegularExpression(R"(\.py\z)"));
    if (!survey.pythonFiles.isEmpty()) {
        const QString own = pythonOf(project, options);
        survey.python = surveyPython(survey, own, env);
        survey.isByOwnPython = survey.python && !own.isEmpty();
    }
    readSources(survey, project, names);
    return survey;
}

QString Survey::fileOfModule(const QString &module) const
{
    for (QStringList parts = module.split('.'); !parts.isEmpty(); parts.removeFirst()) {
        for (const char *shape : {"%1.py", "%1/__init__.py", "src/%1.py", "src/%1/__init__.py"}) {
            if (QString name = compose(shape, parts.join('/')); QFileInfo(pathOf(name)).isFile())
                return name;
        }
    }
    return {};
}

const Json &Survey::factsOf(const QString &name) const
{
    static const Json nothing;
    return python ? member(member(*python, "files"), name.toStdString()) : nothing;
}

std::vector<std::pair<QString, Json>> Survey::classes() const
{
    std::vector<std::pair<QString, Json>> all;
    for (const QString &name : pythonFiles) {
        for (const Json &each : member(factsOf(name), "classes"))
            all.emplace_back(name, each);
    }
    return all;
}

bool Survey::usesFramework() const
{
    static const QRegularExpression factory(R"(\b(create_(fastapi_|web_interface_)?app|HTTPEnvServer)\b)");
    return std::ranges::any_of(sources, [this](const auto &source) {
        const Json &importsIt = member(factsOf(source.first), "uses_framework");
        return importsIt.is_boolean() && importsIt.get<bool>() && source.second.contains(factory);
    });
}

std::pair<QString, Json> Survey::environment() const
{
    for (const auto &[name, described] : classes()) {
        const Json &bases = member(described, "bases");
        if (member(factsOf(name), "imported") == true && hasMember(member(described, "methods"), "reset")
            && std::ranges::any_of(
                bases, [](const Json &base) { return base == "Environment" || base == "MCPEnvironment"; }))
            return {name, described};
    }
    return {};
}

QString Survey::find(const QString &pattern) const
{
    for (const auto &[name, text] : sources) {
        if (const qsizetype line = lineOfMatch(text, pattern); line > 0)
            return compose("%1:%2", pathOf(name), line);
    }
    return {};
}

QString Survey::find(Landmark landmark) const
{
    // A project often has other classes with the same methods.
    const auto [file, described] = environment();
    const Json &methods = member(described, "methods");
    const bool hasRewardFunction = landmark == Landmark::Reward && !find(R"(def \w*reward\w*\()").isEmpty();
    const char *method = landmark == Landmark::Reset   ? "reset"
                         : landmark == Landmark::State ? "state"
                         : landmark == Landmark::Step || (landmark == Landmark::Reward && !hasRewardFunction)
                             ? "step"
                             : "";
    if (hasMember(methods, method))
        return compose("%1:%2", pathOf(file), methods[method].get<int>());

    // By Landmark. Each is tried in turn, and covers Python, C++ and a level.
    static const std::array<QStringList, 8> patterns{{
        {R"(def reset\w*\(|Step<.*> reset\(|^map:)"},
        {R"(def step\w*\(|Step<.*> step\(|^max_steps:)", R"(\.tool\b|\bdef (?!__init__|reset)\w+\(self)"},
        {R"(def (get_)?state\w*\(|\bstate\(\) const)"},
        {R"(^[^#\n]*(=|return)\s*(create_\w*app|FastAPI)\()"},
        {R"(^rewards:|def \w*reward\w*\()", R"(def step\w*\(|Step<.*> step\()", R"(\breward\s*=)"},
        {R"(^[^#\n]*((?<![\w.])((np|numpy)\.)?random\.(?!seed|Random|default_rng|RandomState|Generator)\w+\()"
         R"(|\b(Random|default_rng|RandomState)\(\)|\bsecrets\.\w+\(|urandom|\brandom_device\b|(?<![\w.])rand\(\)))"},
        {R"(^[^#\n]*\b(random\.seed|manual_seed|srand)\(|^[ \t]+global \w|^[ \t]*static (?!const)[^(\n]*[;=])",
         R"(^ {0,4}_?[a-z]\w*(:[^=\n]*)? = (\[\]|\{\}|set\(\)|\w*Env\w*\())"},
        {R"(^[ \t]*@(\w+\.)?(field_|model_|root_)?validator\b)"},
    }};
    for (const QString &pattern : patterns[static_cast<std::size_t>(landmark)]) {
        if (QString place = find(pattern); !place.isEmpty())
            return place;
    }
    return {};
}

QString pythonOf(const Project &project, const RunOptions &options)
{
    if (!options.python.isEmpty())
        return findInterpreter(options.python).value_or(QString());
    if (project.kind != Project::Kind::Python)
        return {};
    return Pyproject::read(project.folder)
        .and_then([&](const Pyproject &read) {
            return InstallPlan::make(project.folder, read, InstallPlan::findUv());
        })
        .map([](const InstallPlan &plan) { return plan.isDone() ? plan.python() : QString(); })
        .value_or(QString());
}

QString placeOfMatch(const QString &path, const QString &pattern)
{
    const qsizetype line = lineOfMatch(skimText(path), pattern);
    return line > 0 ? compose("%1:%2", path, line) : path;
}

} // namespace es
