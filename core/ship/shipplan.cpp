#include "shipplan.h"

#include "imagename.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/project/nativeloader.h"
#include "core/runner/docker.h"
#include "core/runner/dockerfile.h"

#include <QDir>
#include <QRegularExpression>

namespace es {
namespace {

bool namesSecret(const QString &argument)
{
    static const QRegularExpression telltale("TOKEN|SECRET|KEY|PASS|CREDENTIAL|AUTH",
                                             QRegularExpression::CaseInsensitiveOption);
    return argument.section('=', 0, 0).contains(telltale);
}

Result<> checkChoices(const ShipRequest &request)
{
    for (const auto &[name, role] : {std::pair(request.image, "image"),
                                     {request.baseImage, "base image"},
                                     {request.builderImage, "builder image"}}) {
        if (Result<> checked = name.isEmpty() ? Result<>() : checkImageName(name, role); !checked)
            return checked;
    }
    if (std::ranges::any_of(request.buildArguments,
                            [](const QString &pair) { return pair.indexOf('=') < 1; }))
        return fail(ErrorCode::Usage, "A build argument must be written as KEY=VALUE.");
    if (!request.context.isEmpty() && !QFileInfo(absolutePath(request.context)).isDir())
        return fail(ErrorCode::NotFound, "There is no such folder.", {}, request.context);
    return {};
}

QString reasonToLeaveOut(const QFileInfo &entry, const QString &root)
{
    if (entry.isSymLink() && !(entry.isFile() && entry.canonicalFilePath().startsWith(root + '/')))
        return entry.isDir() ? "link to a folder" : "link leaves the project";
    if (entry.isHidden() && entry.fileName() != ".dockerignore")
        return "hidden";
    if (entry.fileName().endsWith('~'))
        return "an editor's backup";
    if (entry.fileName() == "__pycache__" || QFileInfo::exists(entry.filePath() + "/pyvenv.cfg"))
        return "made by Python";
    if (entry.isDir() && isGeneratedFolder(entry.filePath()))
        return "made by a tool";
    if (entry.isDir() && QFileInfo::exists(compose("%1/%2", entry.filePath(), ShipPlan::runtimeFolder)))
        return "a staged build context";
    return entry.isFile() || entry.isDir() ? QString() : QString("not a regular file");
}

/// Adds what is below `root`, apart from the files that are planned already.
Result<> addProjectFiles(ShipPlan &plan, const QString &root, QStringList plannedSources)
{
    constexpr std::size_t maxFiles = 10'000;
    QStringList plannedPaths{ShipPlan::runtimeFolder};
    for (const ShipPlan::File &file : plan.projectFiles)
        plannedPaths.append(file.path);
    for (QString &source : plannedSources)
        source = QDir(QFileInfo(source).dir().canonicalPath()).filePath(QFileInfo(source).fileName());

    QStringList folders{root};
    while (!folders.isEmpty()) {
        const auto everything = QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot;
        for (const QFileInfo &entry : QDir(folders.takeFirst()).entryInfoList(everything, QDir::Name)) {
            const QString path = QDir(root).relativeFilePath(entry.filePath());
            if (plannedPaths.contains(path) || plannedSources.contains(entry.filePath()))
                continue;
            if (const QString reason = reasonToLeaveOut(entry, root); !reason.isEmpty())
                plan.leftOut.push_back({entry.isDir() ? path + '/' : path, reason});
            else if (entry.isDir())
                folders.append(entry.filePath());
            else
                plan.projectFiles.push_back({path, entry.filePath(), {}, entry.size()});
        }
        if (plan.projectFiles.size() > maxFiles) {
            return fail(ErrorCode::InvalidInput,
                        compose("The project has more than the limit of %1 files.", maxFiles),
                        "Move what the image does not need out of it, or into a hidden folder.", root);
        }
    }
    return {};
}

Result<> planFiles(ShipPlan &plan)
{
    const Project &project = plan.project;
    const ShipRequest &request = plan.request;
    QString dockerfile = request.dockerfile.isEmpty() ? findFile(project.folder, {"Dockerfile"})
                                                      : absolutePath(request.dockerfile);
    if (dockerfile.isEmpty())
        dockerfile = findFile(project.folder + "/server", {"Dockerfile"});
    if (dockerfile.isEmpty()) {
        return fail(ErrorCode::NotFound, "The project has no Dockerfile.",
                    "Copy the one from a new project of its kind: envctl init NAME --template KIND",
                    project.folder);
    }

    // Under the names that the Dockerfile uses, and as plain UTF-8, however they were saved.
    std::vector<std::pair<QString, QString>> renamed{{"Dockerfile", dockerfile}};
    if (project.kind == Project::Kind::Grid) {
        renamed.insert(renamed.begin(), {{"level.yaml", project.levelPath},
                                         {"openenv.yaml", project.manifestPath},
                                         {"README.md", project.readmePath}});
    }
    QStringList sources;
    for (const auto &[path, source] : renamed) {
        Result<QString> text = source.isEmpty() ? QString() : readText(source);
        if (!text)
            return Failure(text.error());
        if (path == "Dockerfile")
            text = withBaseImages(*text, request.baseImage, request.builderImage);
        const QByteArray content = text->toUtf8();
        plan.projectFiles.push_back({path, {}, content, content.size()});
        sources.append(source);
    }

    const QDir runtime(":/runtime");
    for (const QString &path :
         project.kind == Project::Kind::Python ? QStringList() : filesBelow(runtime.path())) {
        const QByteArray content = readFile(runtime.filePath(path)).value();
        plan.runtimeFiles.push_back(
            {compose("%1/%2", ShipPlan::runtimeFolder, path), {}, content, content.size()});
    }
    const QDir root(request.context.isEmpty() ? project.folder : absolutePath(request.context));
    return addProjectFiles(plan, root.canonicalPath(), sources);
}

} // namespace

Result<ShipPlan> ShipPlan::make(ShipRequest request)
{
    ShipPlan plan;
    plan.request = std::move(request);
    return checkChoices(plan.request)
        .and_then([&] {
            const QStringList found = Project::findAll(plan.request.folder);
            return Project::open(found.size() == 1 ? found.first() : plan.request.folder);
        })
        .and_then([&](Project project) {
            plan.project = std::move(project);
            return plan.project.hasCode() ? SharedEnvironment() : loadProject(plan.project);
        })
        .and_then([&](SharedEnvironment environment) -> Result<QString> {
            plan.environment = std::move(environment);
            if (plan.request.registry.isEmpty())
                return QString();
            return remoteImageName(plan.request.registry, plan.project.name, plan.request.registryTag);
        })
        .and_then([&](const QString &remoteImage) {
            plan.remoteImage = remoteImage;
            plan.image =
                plan.request.image.isEmpty() ? defaultImageName(plan.project.folder) : plan.request.image;
            return planFiles(plan);
        })
        .map([&] { return std::move(plan); });
}

Result<> ShipPlan::stage(const QString &folder) const
{
    if (Result<> empty = requireEmptyFolder(folder); !empty)
        return empty;
    for (const std::vector<File> *files : {&projectFiles, &runtimeFiles}) {
        for (const File &file : *files) {
            const QString destination = QDir(folder).filePath(file.path);
            Result<> written = file.source.isEmpty() ? writeFile(destination, file.content)
                                                     : copyFile(file.source, destination);
            if (!written)
                return written;
        }
    }
    return {};
}

Command ShipPlan::buildCommand(const QString &stagedFolder) const
{
    // Without --force-rm, the classic builder leaves the container of a failed step behind.
    Command command = docker::command({"build", "--force-rm", "--tag", image});
    if (request.noCache)
        command.arguments << "--no-cache";
    for (const QString &argument : request.buildArguments) {
        // Docker takes the value of a bare name from its environment, where other users cannot read it.
        const QString name = argument.section('=', 0, 0);
        command.arguments << "--build-arg" << (namesSecret(argument) ? name : argument);
        if (namesSecret(argument))
            command.variables.insert(name, argument.section('=', 1));
    }
    command.arguments << stagedFolder;
    command.variables.insert("BUILDKIT_PROGRESS", "plain");
    return command;
}

QStringList ShipPlan::secrets() const
{
    QStringList values;
    for (const QString &argument : request.buildArguments) {
        if (namesSecret(argument))
            values.append(argument.section('=', 1));
    }
    return values;
}

QByteArray ShipPlan::fingerprint() const
{
    QByteArray marks;
    for (const File &file : projectFiles) {
        marks += file.path.toUtf8() + file.content + QByteArray::number(file.size);
        if (!file.source.isEmpty())
            marks += QByteArray::number(QFileInfo(file.source).lastModified().toMSecsSinceEpoch());
    }
    return shortHash(marks).toUtf8();
}

Command ShipPlan::equivalentCommand() const
{
    const bool pushes = !remoteImage.isEmpty();
    Command command{"envctl", {pushes ? "push" : "build", project.folder}};
    for (const auto &[flag, value] : {std::pair("--registry", request.registry),
                                      {"--tag", pushes ? request.registryTag : request.image},
                                      {"--base-image", request.baseImage},
                                      {"--builder-image", request.builderImage}}) {
        if (!value.isEmpty())
            command.arguments << flag << value;
    }
    return command;
}

} // namespace es
