#include "scaffold.h"

#include "fieldcode.h"
#include "names.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/episode/runtimeplan.h"
#include "core/episode/testepisode.h"
#include "core/project/gymsource.h"
#include "core/runner/installplan.h"

#include <QDir>
#include <QRegularExpression>
#include <QUuid>

namespace es {
namespace {

using Texts = QMap<QString, QString>;

const ProjectTemplate *findTemplate(const QString &name)
{
    const auto found = std::ranges::find(projectTemplates(), name, &ProjectTemplate::name);
    return found == projectTemplates().end() ? nullptr : &*found;
}

/// Folders of resources/templates. A later one's file takes the place of an earlier one's.
QStringList layersOf(const NewProject &project)
{
    const ProjectTemplate &chosen = *findTemplate(project.templateName);
    QStringList layers{"common", chosen.isPython() ? "python" : "native"};
    if (chosen.language == ProjectTemplate::Language::Cpp)
        layers << "cpp";
    if (chosen.usesTools)
        layers << "mcp";
    layers << chosen.name;
    if (!project.fields.isEmpty())
        layers << "own-fields" << (chosen.isPython() ? "python-own-fields" : "cpp-own-fields")
               << chosen.name + "-own-fields";
    layers.removeDuplicates();
    return layers;
}

// The placeholders are identifiers, so that a template is valid as it stands and can be linted.
QString filledIn(const QString &text, const QString &name)
{
    static const QRegularExpression placeholder("template_name|TemplateName|Template Name|template-name");
    const Texts values{{"template_name", name},
                       {"TemplateName", classPrefix(name)},
                       {"Template Name", displayTitle(name)},
                       {"template-name", name.toLower().split('_', Qt::SkipEmptyParts).join('-')}};
    QString result;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : placeholder.globalMatch(text)) {
        result += text.mid(copied, match.capturedStart() - copied) + values[match.captured()];
        copied = match.capturedEnd();
    }
    return result + text.mid(copied);
}

/// Replaces each comment "insert: NAME" that has a line to itself, at its indentation.
QString withInserts(const QString &text, const Texts &inserts)
{
    static const QRegularExpression marker(R"(\A( *)(?:#|//|<!--) insert: ([a-z-]+)(?: -->)?\z)");
    QStringList lines;
    for (const QString &line : text.split('\n')) {
        const QRegularExpressionMatch match = marker.match(line);
        if (!match.hasMatch()) {
            lines.append(line);
            continue;
        }
        for (const QString &inserted : withInserts(inserts[match.captured(2)], inserts).split('\n'))
            lines.append(inserted.isEmpty() ? inserted : match.captured(1) + inserted);
    }
    return lines.join('\n');
}

QString markdownRows(const QString &part, const std::vector<FieldSpec> &fields)
{
    static const QRegularExpression markup(R"(([\\`*_<>\[\]|&]))");
    QStringList rows;
    for (const FieldSpec &field : fields) {
        rows.append(compose("| %1 | `%2` | %3 | %4 |", part, field.name,
                            field.typeCaption().simplified().replace(markup, R"(\\1)"),
                            field.description.simplified().replace(markup, R"(\\1)")));
    }
    return rows.join('\n');
}

Texts insertsFor(const FieldTable &fields)
{
    return {{"action-fields", pythonFields(fields.action)},
            {"action-parameters", pythonParameters(fields.action)},
            {"action-values", pythonValues(fields.action)},
            {"observation-fields", pythonFields(fields.observation)},
            {"observation-values", pythonValues(fields.observation)},
            {"cpp-models",
             cppStruct("Action", fields.action) + "\n\n" + cppStruct("Observation", fields.observation)},
            {"field-table",
             markdownRows("Action", fields.action) + '\n' + markdownRows("Observation", fields.observation)}};
}

QString withoutUnusedLiteral(QString python)
{
    if (!python.contains("Literal["))
        python.remove("from typing import Literal\n\n").replace(", Literal\n", "\n");
    return python;
}

GymSource sourceOf(const NewProject &project)
{
    return {project.source.trimmed().isEmpty() ? "CartPole-v1" : project.source.trimmed()};
}

/// Replaces the sample game with the bridge that also serves `gym:ID`.
void addGymnasium(const NewProject &project, Texts &files)
{
    const GymSource source = sourceOf(project);
    for (QString &text : files)
        text.replace("template-source", source.text);
    files.remove(compose("server/%1_environment.py", project.name));
    const QDir bridge(":/adapters/gymnasium/gymnasium_bridge");
    for (const QString &name : filesBelow(bridge.path()))
        files["server/gymnasium_bridge/" + name] = readText(bridge.filePath(name)).value();
    files["pyproject.toml"]
        .replace(QRegularExpression(R"((?m)^dependencies = .*$)"),
                 compose("dependencies = [\"%1\"]", source.requirements().join("\", \"")))
        .replace(".server\"]", compose(".server\", \"%1.server.gymnasium_bridge\"]", project.name));
}

Result<> copyOwnModule(const NewProject &project)
{
    const QString module = sourceOf(project).topModule();
    const QDir from(absolutePath(project.sourceFolder));
    QStringList names;
    if (!module.isEmpty() && from.exists(module + ".py"))
        names << module + ".py";
    else if (!module.isEmpty() && from.filePath(module) != project.folder())
        names = mapped(filesBelow(from.filePath(module)),
                       [&](const QString &name) { return module + '/' + name; });
    for (const QString &name : std::as_const(names)) {
        if (name.contains("__pycache__") || name.contains("/."))
            continue;
        ES_ASSIGN_OR_RETURN(const QByteArray bytes, readFile(from.filePath(name)));
        ES_RETURN_IF_FAILED(writeFile(project.folder() + "/vendor/" + name, bytes));
    }
    return {};
}

/// The texts of the new project's files, by their paths inside the project.
Texts filesOf(const NewProject &project)
{
    Texts files;
    Texts inserts = insertsFor(project.fields);
    inserts["id"] = "# A Space knows by this which project shipped it.\nid: "
                    + QUuid::createUuid().toString(QUuid::WithoutBraces);
    for (const QString &layer : layersOf(project)) {
        const QDir source(":/templates/" + layer);
        // An earlier layer's test episodes are for a game that this layer replaces.
        files.removeIf([](const Texts::iterator &file) { return file.key().endsWith(".jsonl"); });
        for (const QString &name : filesBelow(source.path())) {
            const QString text = filledIn(readText(source.filePath(name)).value(), project.name);
            if (name.endsWith(".insert"))
                inserts[name.section('.', 0, 0)] = text.chopped(1);
            else
                files[filledIn(QString(name).replace("dot-", "."), project.name)] = text;
        }
    }
    for (auto file = files.begin(); file != files.end(); ++file) {
        *file = withInserts(*file, inserts);
        if (file.key().endsWith(".py"))
            *file = withoutUnusedLiteral(*file);
    }
    if (findTemplate(project.templateName)->hasSource)
        addGymnasium(project, files);
    if (findTemplate(project.templateName)->language == ProjectTemplate::Language::Cpp) {
        const QDir sdk(":/runtime/envs/sdk");
        for (const QString &name : filesBelow(sdk.path()))
            files["sdk/" + name] = readText(sdk.filePath(name)).value();
    }
    return files;
}

/// What an environment without rules answers is known without running it. A tool's reply is left out, since
/// its wrapping belongs to the MCP library.
Result<> saveFirstSteps(const NewProject &project)
{
    Json observation{{"metadata", Json::object()}};
    observation.update(firstValues(project.fields.observation));
    const SharedJson result = share({{"observation", observation}, {"reward", 0.0}, {"done", false}});
    Episode episode({.title = project.name});
    episode.append({.step = 0, .input = {{"seed", 1}}, .result = result});
    if (!findTemplate(project.templateName)->usesTools)
        episode.append({.step = 1, .input = firstValues(project.fields.action), .result = result});
    return saveTestEpisode(episode, testEpisodeFolder(project.folder()) + "/the start.jsonl");
}

/// The turn in which the template `tasks` gets a right answer at once.
Turn winningSubmission(const Json &answer)
{
    const Json outcome{{"message", "Submitted"}, {"calls_left", 7}};
    const Json text{
        {"type", "text"}, {"text", dumpJson(outcome)}, {"annotations", nullptr}, {"meta", nullptr}};
    const Json result{{"content", Json::array({text})},
                      {"structured_content", outcome},
                      {"meta", nullptr},
                      {"data", outcome},
                      {"is_error", false}};
    const Json observation{
        {"metadata", Json::object()}, {"tool_name", "submit"}, {"result", result}, {"error", nullptr}};
    return {.step = 1,
            .input = {{"type", "call_tool"},
                      {"tool_name", "submit"},
                      {"arguments",
                       {{"answer", plainText(answer.is_array() ? answer.front() : answer).toStdString()}}}},
            .result = share({{"observation", observation}, {"reward", 1.0}, {"done", true}})};
}

Result<> writeOwnTasks(const NewProject &project)
{
    const Json::array_t &tasks = project.tasks->tasks;
    ES_RETURN_IF_FAILED(writeFileInPieces(project.folder() + "/tasks.jsonl", [&](const ByteSink &write) {
        for (const Json &task : tasks)
            write(QByteArray::fromStdString(dumpJson(task) + '\n'));
    }));
    const Json &first = tasks.front();
    const Json observation{{"metadata", Json::object()}, {"message", first["question"]}, {"calls_left", 8}};
    Episode episode({.title = project.name});
    episode.append({.step = 0,
                    .input = {{"seed", 1}, {"split", first["split"]}, {"index", 0}},
                    .result = share({{"observation", observation}, {"reward", 0.0}, {"done", false}})});
    episode.append(winningSubmission(first["answer"]));
    return saveTestEpisode(episode, testEpisodeFolder(project.folder()) + "/a win.jsonl");
}

/// The plan lets `openenv validate` build and play the project. A native project gets no plan, since its
/// Dockerfile needs envhost's source, which that build lacks.
Result<> writeRuntimePlan(const NewProject &project)
{
    const Result<QString> plan =
        Episode::open(testEpisodePaths(project.folder()).value(0)).and_then([](const SharedEpisode &episode) {
            return runtimePlanOf(*episode);
        });
    // Some first test episodes are only a reset.
    if (!plan || findTemplate(project.templateName)->language != ProjectTemplate::Language::Python)
        return {};
    ES_RETURN_IF_FAILED(writeFile(project.folder() + '/' + runtimePlanPath, plan->toUtf8()));
    const QString path = project.folder() + "/openenv.yaml";
    ES_ASSIGN_OR_RETURN(const QString manifest, readText(path));
    return writeFile(path, (manifest + "  execution:\n    dockerfile: server/Dockerfile\n").toUtf8());
}

Result<> writeProject(const NewProject &project)
{
    const Texts files = filesOf(project);
    for (auto file = files.begin(); file != files.end(); ++file) {
        if (!project.tasks || !file.key().endsWith(".jsonl"))
            ES_RETURN_IF_FAILED(writeFile(project.folder() + '/' + file.key(), file->toUtf8()));
    }
    ES_RETURN_IF_FAILED(project.tasks              ? writeOwnTasks(project)
                        : project.fields.isEmpty() ? Result<>()
                                                   : saveFirstSteps(project));
    return findTemplate(project.templateName)->hasSource ? copyOwnModule(project) : writeRuntimePlan(project);
}

} // namespace

const std::vector<ProjectTemplate> &projectTemplates()
{
    using enum ProjectTemplate::Language;
    static const std::vector<ProjectTemplate> all{
        {"tasks", "Tasks",
         "Questions in a JSONL file, two tools and a rubric, for training a language model.", Python, true,
         true},
        {"python", "Python", "OpenEnv's standard layout, with a game of Nim to change.", Python},
        {"mcp", "Python with tools", "The same layout, with a code to break through MCP tools.", Python,
         true},
        {"gymnasium", "Gymnasium", "Any Gymnasium environment, MiniGrid included, with its frames.", Python,
         false, false, true},
        {"cpp", "C++", "A plugin with its own CMake project, and a dice game to change.", Cpp},
        {"grid", "Grid", "A level to paint, and no code."},
        {"openapp", "Browser", "Tasks in YAML for web apps in a real browser, and no code."}};
    return all;
}

QStringList projectTemplateNames()
{
    return mapped(projectTemplates(), &ProjectTemplate::name);
}

QString NewProject::folder() const
{
    return QDir(absolutePath(parentFolder)).filePath(name);
}

Result<> NewProject::check() const
{
    const ProjectTemplate *chosen = findTemplate(templateName);
    if (!chosen) {
        return fail(ErrorCode::Usage, compose("There is no template \"%1\".", templateName),
                    compose("The templates are %1.", projectTemplateNames().join(", ")));
    }
    if (!chosen->takesFields() && !fields.isEmpty())
        return fail(ErrorCode::Usage, compose("The %1 template's fields are fixed.", chosen->name),
                    "Choose another template to have your own.");
    if (tasks && !chosen->hasTasks)
        return fail(ErrorCode::Usage, compose("The %1 template has no tasks.", chosen->name),
                    "Choose the template tasks to start from a file.");
    if (!source.isEmpty() && !chosen->hasSource)
        return fail(ErrorCode::Usage, compose("The %1 template has no source.", chosen->name),
                    "Choose the template gymnasium to start from a Gymnasium environment.");
    ES_RETURN_IF_FAILED(GymSource::parse(sourceOf(*this).text));
    ES_RETURN_IF_FAILED(checkProjectName(name));
    if (chosen->isPython())
        ES_RETURN_IF_FAILED(checkPackageName(name));
    Result<> isFree = requireEmptyFolder(folder());
    if (isFree)
        return fields.check();
    int number = 2;
    while (!requireEmptyFolder(compose("%1_%2", folder(), number)))
        ++number;
    isFree.error().hint = compose("Try %1_%2, or another place. Nothing was written.", name, number);
    return isFree;
}

Result<QString> NewProject::create() const
{
    ES_RETURN_IF_FAILED(check());
    QDir root(folder());
    const bool existed = root.exists();
    const Result<> written = writeProject(*this);
    if (written)
        return root.path();
    for (const QFileInfo &partial :
         root.entryInfoList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot)) {
        if (partial.isDir())
            QDir(partial.filePath()).removeRecursively();
        else
            root.remove(partial.fileName());
    }
    if (!existed)
        QDir().rmdir(root.path());
    return Failure(written.error());
}

std::optional<Command> NewProject::lockCommand() const
{
    const QString uv = InstallPlan::findUv();
    if (uv.isEmpty() || !findTemplate(templateName)->isPython())
        return std::nullopt;
    return Command{uv, {"lock"}, {}, folder(), InheritedCredentials::OfPackageSources};
}

} // namespace es
