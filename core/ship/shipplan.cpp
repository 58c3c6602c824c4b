#include "shipplan.h"

#include "imagename.h"
#include "planfiles.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/tokens.h"
#include "core/base/userfolders.h"
#include "core/project/nativeloader.h"
#include "core/runner/docker.h"

#include <QDir>

namespace es {
namespace {

bool namesSecret(const QString &argument)
{
    return suggestsSecret(argument.section('=', 0, 0)) || !tokenKindIn(argument).isEmpty();
}

Result<Project> openForShipping(const QString &folder)
{
    const QStringList found = Project::findAll(folder);
    const QString root = absolutePath(folder);
    // An image and a Space need no manifest.
    if (!Project::findManifest(root).isEmpty() || Project::findDockerfile(root).isEmpty())
        return Project::open(found.size() == 1 ? found.first() : folder);
    Project project;
    project.kind = Project::Kind::Python;
    project.folder = root;
    project.name = QDir(root).dirName();
    project.readmePath = findFile(root, {"README.md"});
    return project;
}

} // namespace

Result<ShipPlan> ShipPlan::make(ShipRequest request, const std::stop_token &stop)
{
    ShipPlan plan;
    plan.request = std::move(request);
    const ShipRequest &chosen = plan.request;
    ES_RETURN_IF_FAILED(chosen.check());
    ES_ASSIGN_OR_RETURN(plan.project, openForShipping(chosen.folder));
    ES_ASSIGN_OR_RETURN(plan.environment,
                        plan.project.hasCode() ? SharedEnvironment() : loadProject(plan.project));
    if (!chosen.registry.isEmpty()) {
        ES_ASSIGN_OR_RETURN(plan.remoteImage,
                            remoteImageName(chosen.registry, plan.project.name, chosen.tag));
    }
    plan.image = chosen.image.isEmpty() ? defaultImageName(plan.project.folder) : chosen.image;
    if (plan.isForSpace() && !chosen.tag.isEmpty())
        plan.image += ':' + chosen.tag;
    ES_RETURN_IF_FAILED(checkImageName(plan.image, "image"));
    ES_RETURN_IF_FAILED(planFiles(plan, stop));
    return plan;
}

Result<std::vector<OutgoingFile>> ShipPlan::stage(const QString &folder,
                                                  const std::optional<QSet<QString>> &only,
                                                  const std::stop_token &stop) const
{
    ES_RETURN_IF_FAILED(checkLeaks().and_then([&] { return requireEmptyFolder(folder); }));
    std::vector<OutgoingFile> staged;
    for (const OutgoingFile &file : files) {
        if (stop.stop_requested())
            return cancelled();
        if (only && !only->contains(file.path))
            continue;
        const QString copy = QDir(folder).filePath(file.path);
        ES_RETURN_IF_FAILED(file.source.isEmpty() ? writeFile(copy, file.content)
                                                  : copyFile(file.source, copy));
        if (file.isStale())
            return fail(ErrorCode::Failed, "The file changed after the plan was made.", "Ship again.",
                        file.source);
        // The Hub keeps no modes, so a build here must not lean on them.
        if (isForSpace())
            QFile::setPermissions(copy,
                                  QFile::ReadOwner | QFile::WriteOwner | QFile::ReadGroup | QFile::ReadOther);
        staged.push_back(OutgoingFile::copied(file.path, copy));
    }
    return staged;
}

QString ShipPlan::candidateImage() const
{
    constexpr qsizetype longestTag = 128;
    const QString suffix = "-unverified";
    const bool hasTag = image.section('/', -1).contains(':');
    return compose("%1:%2%3", hasTag ? image.section(':', 0, -2) : image,
                   hasTag ? image.section(':', -1).left(longestTag - suffix.size()) : QString("latest"),
                   suffix);
}

Command ShipPlan::buildCommand(const QString &stagedFolder, const SpaceSettings &settings) const
{
    // Without --force-rm, the classic builder leaves the container of a failed step behind.
    Command command = docker::command({"build", "--force-rm", "--tag", candidateImage()});
    // An image in a registry is run elsewhere, and most clusters are amd64.
    if (!request.platform.isEmpty() || request.destination == Destination::Registry)
        command.arguments << "--platform" << (request.platform.isEmpty() ? "linux/amd64" : request.platform);
    if (request.noCache)
        command.arguments << "--no-cache";
    const QString dockerfile = QString::fromUtf8(contentOf("Dockerfile"));
    // OpenEnv's Dockerfiles get these two from "openenv build", and from the Hub only the Space's variables.
    const Variables offered = isForSpace()
                                  ? settings.variables
                                  : Variables{{"BUILD_MODE", "standalone"}, {"ENV_NAME", project.name}};
    const QStringList declared = ImageFacts::read(dockerfile).arguments;
    for (const auto &[name, value] : offered.asKeyValueRange()) {
        if (declared.contains(name))
            command.arguments << "--build-arg" << name + '=' + value;
    }
    for (const QString &argument : request.buildArguments) {
        // Docker takes the value of a bare name from its environment, where other users cannot read it.
        const QString name = argument.section('=', 0, 0);
        command.arguments << "--build-arg" << (namesSecret(argument) ? name : argument);
        if (namesSecret(argument))
            command.variables.insert(name, argument.section('=', 1));
    }
    for (const auto &[name, value] : settings.secrets.asKeyValueRange()) {
        if (!dockerfile.contains("type=secret") || !dockerfile.contains(name))
            continue;
        command.arguments << "--secret" << compose("id=%1,env=ENVSTUDIO_SECRET_%1", name);
        command.variables.insert("ENVSTUDIO_SECRET_" + name, value);
    }
    command.arguments << stagedFolder;
    command.variables.insert("BUILDKIT_PROGRESS", "plain");
    return command;
}

Variables ShipPlan::secrets() const
{
    Variables values = request.space.settings.secrets;
    values.removeIf([](const auto &secret) { return secret.value().isEmpty(); });
    for (const QString &argument : request.buildArguments) {
        if (namesSecret(argument))
            values.insert(argument.section('=', 0, 0), argument.section('=', 1));
    }
    return values;
}

QByteArray ShipPlan::contentOf(const QString &path) const
{
    const auto found = std::ranges::find(files, path, &OutgoingFile::path);
    return found == files.end() ? QByteArray() : found->content;
}

QByteArray ShipPlan::fingerprint() const
{
    QByteArray marks;
    for (const OutgoingFile &file : files)
        marks += file.path.toUtf8() + file.content + QByteArray::number(file.size)
                 + QByteArray::number(file.modified);
    return shortHash(marks).toUtf8();
}

} // namespace es
