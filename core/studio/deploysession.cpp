#include "deploysession.h"

#include "core/ship/imagename.h"

namespace es {
namespace {

/// Calls `visit` with the settings key of each remembered choice, and that choice.
void forEachDeployChoice(auto &request, const auto &visit)
{
    visit("deploy/replicas", request.replicas);
    visit("deploy/port", request.port);
    visit("deploy/cpus", request.cpus);
    visit("deploy/memory", request.mebibytes);
    visit("deploy/sessions", request.sessions);
    visit("deploy/proxyImage", request.proxyImage);
    visit("deploy/context", request.context);
    visit("deploy/namespace", request.kubeNamespace);
}

constexpr const char *deployImageKey = "deploy/image";
constexpr const char *deployNameKey = "deploy/name";
constexpr const char *deployPlatformKey = "deploy/platform";

} // namespace

DeploySession::DeploySession(Workspace &workspace, const ShipSession &shipping, QObject *parent)
    : QObject(parent), m_workspace(workspace), m_shipping(shipping)
{
}

DeployRequest DeploySession::suggestion() const
{
    const Settings &settings = m_workspace.settings();
    // The window itself serves on the usual one.
    constexpr int otherPort = 8080;
    const QString lastImage = settings.value(deployImageKey).toString();
    DeployRequest request{.image = suggestedImage(), .port = otherPort};
    if (request.image.isEmpty() || request.image == lastImage) {
        request.image = lastImage;
        request.name = settings.value(deployNameKey).toString();
    }
    forEachDeployChoice(request, [&]<typename T>(const char *key, T &choice) {
        choice = settings.value(key, choice).template value<T>();
    });
    if (settings.value(deployPlatformKey) == "kubernetes")
        request.platform = DeployRequest::Platform::Kubernetes;
    if (m_workspace.project())
        request.variables = m_workspace.project()->variables;
    return request;
}

QString DeploySession::suggestedImage() const
{
    const std::optional<Project> &project = m_workspace.project();
    if (!project) {
        const std::optional<Target> &target = m_workspace.target();
        return target && target->kind == Target::Kind::Docker ? target->location : QString();
    }
    if (const ShipJob *job = m_shipping.job();
        job && job->request().folder == project->folder && !job->shipped().image.isEmpty())
        return job->shipped().image;
    const ShipChoices choices = m_shipping.choices();
    const QString local = defaultImageName(project->folder);
    return choices.destination == Destination::Registry
               ? remoteImageName(choices.registry, project->name, choices.tag).value_or(local)
               : local;
}

void DeploySession::start(const DeployRequest &request)
{
    if (isBusy())
        return;
    if (Settings &settings = m_workspace.settings(); request.check()) {
        forEachDeployChoice(request,
                            [&](const char *key, const auto &choice) { settings.setValue(key, choice); });
        settings.setValue(deployImageKey, request.image);
        settings.setValue(deployNameKey, request.name);
        settings.setValue(deployPlatformKey,
                          request.platform == DeployRequest::Platform::Compose ? "compose" : "kubernetes");
    }
    // The replicas would wait for the window's own session.
    if (request.aim == DeployRequest::Aim::Remove && isPlaying(request))
        m_workspace.play().hangUp();
    m_job = DeployJob::create(request, this);
    connect(m_job.get(), &Job::logged, this, &DeploySession::logged);
    connect(m_job.get(), &Job::ended, this, &DeploySession::changed);
    m_job->start();
    emit changed();
}

bool DeploySession::isPlaying(const DeployRequest &request) const
{
    const QUrl played(m_workspace.target() ? m_workspace.target()->location : QString());
    return request.platform == DeployRequest::Platform::Compose && played.host() == "127.0.0.1"
           && played.port() == request.port;
}

void DeploySession::cancel()
{
    if (isBusy())
        m_job->cancel();
    emit changed();
}

} // namespace es
