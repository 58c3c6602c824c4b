#include "deploymodel.h"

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

DeployModel::DeployModel(const ShipModel &shipping)
    : m_openTarget(shipping.openTarget()), m_shipping(shipping)
{
}

DeployRequest DeployModel::suggestion() const
{
    const Settings &settings = m_openTarget.user().settings;
    // The window itself serves on the usual port, 8000.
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
    if (m_openTarget.project())
        request.variables = m_openTarget.project()->variables;
    return request;
}

QString DeployModel::suggestedImage() const
{
    const std::optional<Project> &project = m_openTarget.project();
    if (!project) {
        const std::optional<Target> &target = m_openTarget.target();
        return target ? target->image() : QString();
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

void DeployModel::start(const DeployRequest &request)
{
    if (isBusy())
        return;
    if (Settings &settings = m_openTarget.user().settings; request.check()) {
        forEachDeployChoice(request,
                            [&](const char *key, const auto &choice) { settings.setValue(key, choice); });
        settings.setValue(deployImageKey, request.image);
        settings.setValue(deployNameKey, request.name);
        settings.setValue(deployPlatformKey,
                          request.platform == DeployRequest::Platform::Compose ? "compose" : "kubernetes");
    }
    // The replicas would wait for the window's own session.
    if (request.aim == DeployRequest::Aim::Remove && isPlaying(request))
        m_openTarget.play().hangUp();
    m_job = DeployJob::create(request, this);
    connect(m_job.get(), &Job::logged, this, &DeployModel::logged);
    connect(m_job.get(), &Job::ended, this, &DeployModel::changed);
    m_job->start();
    emit changed();
}

bool DeployModel::isPlaying(const DeployRequest &request) const
{
    const QUrl played(m_openTarget.target() ? m_openTarget.target()->location : QString());
    return request.platform == DeployRequest::Platform::Compose && played.host() == "127.0.0.1"
           && played.port() == request.port;
}

void DeployModel::cancel()
{
    if (isBusy())
        m_job->cancel();
    emit changed();
}

} // namespace es
