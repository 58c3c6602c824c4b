#include "kubernetesjob.h"

#include "core/base/durations.h"
#include "core/base/text.h"

#include <QStandardPaths>

namespace es {
namespace {

constexpr const char *appliedKinds = "deployment,service,horizontalpodautoscaler,poddisruptionbudget";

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
        all.insert(all.end(), {std::bind_front(&KubernetesJob::checkOwnership, this),
                               [this](const Callback<> &done) { readPods(storeIn(m_podsBefore, done)); },
                               std::bind_front(&KubernetesJob::applySecret, this),
                               std::bind_front(&KubernetesJob::applyFiles, this),
                               std::bind_front(&KubernetesJob::replaceUnchangedPods, this),
                               std::bind_front(&KubernetesJob::awaitRollout, this)});
    }
    return all;
}

void KubernetesJob::kubectl(const QStringList &arguments, const Callback<QStringList> &done,
                            const QByteArray &input)
{
    Command command{.program = "kubectl", .arguments = arguments, .credentials = InheritedCredentials::All};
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

void KubernetesJob::checkOwnership(const Callback<> &done)
{
    if (request().overwrites)
        return done({});
    const QString name = request().chosenName();
    kubectl(
        {"get", appliedKinds + QString(request().allSecrets().isEmpty() ? "" : ",secret"), name,
         "--ignore-not-found",
         R"(--output=jsonpath={range .items[*]}{.kind} {.metadata.labels.app\.kubernetes\.io/managed-by}{"\n"}{end})"},
        onSuccess(done, [name, done](const QStringList &objects) {
            for (const QString &object : objects) {
                if (!object.endsWith(" envstudio"))
                    return done(
                        fail(ErrorCode::WouldOverwrite,
                             compose("The cluster has a %1 named %2 that envctl did not make.",
                                     object.section(' ', 0, 0), name),
                             "Nothing was applied. Choose another with --name, or give --overwrite."));
            }
            done({});
        }));
}

void KubernetesJob::readPods(const Callback<QStringList> &done)
{
    kubectl({"get", "deployment", request().chosenName(), "--ignore-not-found",
             R"(--output=jsonpath=0{.status.replicas}{"\n"}{.spec.template})"},
            done);
}

// Only a change to their template has the pods replaced, and this machine cannot tell what the tag holds now.
void KubernetesJob::replaceUnchangedPods(const Callback<> &done)
{
    const bool isImageKnown =
        request().image.contains('@') || (!request().namesMovableTag() && !image().id.isEmpty());
    if (isImageKnown || m_podsBefore.value(0).toInt() == 0)
        return done({});
    readPods(onSuccess(done, [this, done](const QStringList &pods) {
        if (pods.mid(1) != m_podsBefore.mid(1))
            return done({});
        kubectl({"rollout", "restart", "deployment/" + request().chosenName()},
                onSuccess(done, [done](const QStringList &) { done({}); }));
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
    kubectl({"delete", appliedKinds + QString(",secret"), "--selector=" + kubernetesSelector(request())},
            onSuccess(done, [this, done](const QStringList &lines) {
                if (!lines.filter(" deleted").isEmpty())
                    return done({});
                done(fail(ErrorCode::NotFound,
                          compose("Nothing named %1 is deployed there.", request().chosenName()),
                          "Check --name, --namespace and --context."));
            }));
}

} // namespace es
