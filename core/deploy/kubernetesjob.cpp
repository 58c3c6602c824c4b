#include "kubernetesjob.h"

#include "core/base/durations.h"
#include "core/base/text.h"

#include <QStandardPaths>

namespace es {
namespace {

Error explainKubectl(const ProcessExit &exit)
{
    if (QStandardPaths::findExecutable("kubectl").isEmpty()) {
        return {ErrorCode::Unavailable, "kubectl is not installed.",
                "Install it, or only write the files and apply them from another machine."};
    }
    const QString said = exit.errors.join('\n');
    const QString cause = shortened(exit.errors.value(exit.errors.size() - 1), 400);
    if (said.contains("timed out waiting") || said.contains("progress deadline")) {
        return {ErrorCode::TimedOut, "It is applied, but its replicas were not ready in time.",
                "\"kubectl describe pods\" says why. Most often the cluster cannot pull the image, or has no "
                "room."};
    }
    if (said.contains("connection refused") || said.contains("was refused")
        || said.contains("Unable to connect"))
        return {ErrorCode::Unavailable, "The cluster cannot be reached: " + cause,
                "Check KUBECONFIG and --context."};
    return {ErrorCode::Failed, "kubectl failed: " + cause,
            said.contains("namespaces \"") ? "Create the namespace first, or choose another with --namespace."
                                           : ""};
}

} // namespace

std::vector<AsyncStep> KubernetesJob::steps()
{
    if (request().aim == DeployRequest::Aim::Remove)
        return {std::bind_front(&KubernetesJob::takeDown, this)};
    std::vector<AsyncStep> all{std::bind_front(&KubernetesJob::checkImage, this),
                               std::bind_front(&KubernetesJob::writeFiles, this)};
    if (request().aim == DeployRequest::Aim::Apply) {
        all.insert(all.end(), {std::bind_front(&KubernetesJob::applySecret, this),
                               std::bind_front(&KubernetesJob::applyFiles, this),
                               std::bind_front(&KubernetesJob::awaitRollout, this)});
    }
    return all;
}

void KubernetesJob::kubectl(const QStringList &arguments, const Callback<QStringList> &done,
                            const QByteArray &input)
{
    Command command{"kubectl", arguments};
    if (!request().context.isEmpty())
        command.arguments << "--context=" + request().context;
    if (!request().kubeNamespace.isEmpty())
        command.arguments << "--namespace=" + request().kubeNamespace;
    const bool isForUs = !arguments.filter("--output").isEmpty();
    commands().run(command, isForUs ? Output::Hidden : Output::Logged,
                   onSuccess(done,
                             [done](const ProcessExit &exit) {
                                 done(exit.succeeded() ? Result<QStringList>(exit.output)
                                                       : Failure(explainKubectl(exit)));
                             }),
                   input);
}

void KubernetesJob::checkImage(const Callback<> &done)
{
    inspectImage(onSuccess(done, [this, done](bool isHere) {
        const bool hasToken = !request().token.isEmpty();
        if (hasToken && image().isNative == false) {
            return done(
                fail(ErrorCode::Usage,
                     "The image's server is not envhost, so it would ignore the token and admit everyone.",
                     "Leave the token out, and guard the Service with a NetworkPolicy or your ingress."));
        }
        if (hasToken && !isHere)
            warn("Only an image that runs envhost checks the token. A Python server would admit everyone.");
        if (!request().image.contains('/'))
            warn(compose("%1 names no registry. The cluster must be able to pull it, or have it already.",
                         request().image));
        if (!request().allSecrets().isEmpty() && request().aim == DeployRequest::Aim::Write) {
            warn(compose("The pods need a Secret named %1, with %2. No file holds it; --apply creates it.",
                         request().chosenName(), request().allSecrets().keys().join(", ")));
        }
        done({});
    }));
}

// On the server's side, since the other way keeps a copy of the values in an annotation.
void KubernetesJob::applySecret(const Callback<> &done)
{
    if (request().allSecrets().isEmpty())
        return done({});
    kubectl({"apply", "--server-side", "--field-manager=envstudio", "--filename=-",
             "--output=jsonpath={.metadata.resourceVersion}"},
            onSuccess(done,
                      [this, done](const QStringList &lines) {
                          m_secretVersion = lines.value(0);
                          done({});
                      }),
            kubernetesSecret(request()));
}

void KubernetesJob::applyFiles(const Callback<> &done)
{
    const QString name = request().chosenName();
    const auto noteAddress = [this, name, done](const QStringList &lines) {
        setUrl(QUrl(compose("http://%1.%2.svc:%3", name, lines.value(0), request().port)));
        done({});
    };
    kubectl({"apply", "--filename=-"},
            onSuccess(done,
                      [this, name, noteAddress, done](const QStringList &) {
                          kubectl({"get", "service", name, "--output=jsonpath={.metadata.namespace}"},
                                  onSuccess(done, noteAddress));
                      }),
            deployFiles(request(), image(), m_secretVersion).front().text.toUtf8());
}

void KubernetesJob::awaitRollout(const Callback<> &done)
{
    if (!request().waits)
        return done({});
    kubectl({"rollout", "status", "deployment/" + request().chosenName(),
             compose("--timeout=%1ms", request().startTime.count())},
            onSuccess(done, [done](const QStringList &) { done({}); }));
}

void KubernetesJob::takeDown(const Callback<> &done)
{
    kubectl({"delete", "deployment,service,horizontalpodautoscaler,poddisruptionbudget,secret",
             "--selector=" + kubernetesSelector(request())},
            onSuccess(done, [this, done](const QStringList &lines) {
                if (!lines.filter(" deleted").isEmpty())
                    return done({});
                done(fail(ErrorCode::NotFound,
                          compose("Nothing named %1 is deployed there.", request().chosenName()),
                          "Check --name, --namespace and --context."));
            }));
}

} // namespace es
