#include "kubernetesjob.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/server/serveroptions.h"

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

Task<> KubernetesJob::deploy()
{
    if (request().aim == DeployRequest::Aim::Remove)
        ES_RETURN(takeDown());
    ES_TRY(checkImage());
    ES_TRY(writeFiles());
    if (request().aim == DeployRequest::Aim::Write)
        co_return {};
    if (!request().overwrites)
        ES_TRY(checkOwnership());
    ES_TRY_VALUE(const QStringList podsBefore, readPods());
    if (const Result<> kept = checkTokenIsKept(!podsBefore.filter(QString(serverTokenVariable)).isEmpty());
        !kept) {
        restoreFiles();
        co_return kept;
    }
    ES_TRY(apply());
    ES_TRY(replaceUnchangedPods(podsBefore));
    if (request().waits)
        ES_TRY(kubectl({"rollout", "status", "deployment/" + request().chosenName(),
                        compose("--timeout=%1ms", request().startTime.count())}));
    co_return {};
}

Task<QStringList> KubernetesJob::kubectl(QStringList arguments, QByteArray input)
{
    Command command{.program = "kubectl", .arguments = arguments, .credentials = InheritedCredentials::All};
    if (!request().context.isEmpty())
        command.arguments << "--context=" + request().context;
    if (!request().kubeNamespace.isEmpty())
        command.arguments << "--namespace=" + request().kubeNamespace;
    const bool isForUs = !arguments.filter("--output").isEmpty();
    ES_TRY_VALUE(const ProcessExit exit,
                 commands().run(command, isForUs ? Output::Hidden : Output::Logged, input));
    if (!exit.succeeded())
        co_return Failure(explainKubectl(exit));
    co_return exit.output;
}

Task<> KubernetesJob::checkImage()
{
    ES_TRY_VALUE(const bool isHere, inspectImage());
    const bool hasToken = !request().token.isEmpty();
    if (hasToken && image().isNative == false)
        co_return fail(ErrorCode::Usage,
                       "The image's server is not envhost, so it would ignore the token and admit everyone.",
                       "Leave the token out, and guard the Service with a NetworkPolicy or your ingress.");
    if (hasToken && !isHere)
        warn("Only an image that runs envhost checks the token. A Python server would admit everyone.");
    if (!request().image.contains('/'))
        warn(compose("%1 names no registry. The cluster must be able to pull it, or have it already.",
                     request().image));
    if (!request().allSecrets().isEmpty() && request().aim == DeployRequest::Aim::Write)
        warn(compose("The pods need a Secret named %1, with %2. No file holds it; --apply creates it.",
                     request().chosenName(), request().allSecrets().keys().join(", ")));
    co_return {};
}

Task<> KubernetesJob::checkOwnership()
{
    const QString name = request().chosenName();
    const QString kinds = appliedKinds + QString(request().allSecrets().isEmpty() ? "" : ",secret");
    const QString output =
        R"(--output=jsonpath={range .items[*]}{.kind} {.metadata.labels.app\.kubernetes\.io/managed-by}{"\n"}{end})";
    ES_TRY_VALUE(const QStringList objects, kubectl({"get", kinds, name, "--ignore-not-found", output}));
    for (const QString &object : objects) {
        if (!object.endsWith(" envstudio"))
            co_return fail(ErrorCode::WouldOverwrite,
                           compose("The cluster has a %1 named %2 that envctl did not make.",
                                   object.section(' ', 0, 0), name),
                           "Nothing was applied. Choose another with --name, or give --overwrite.");
    }
    co_return {};
}

Task<QStringList> KubernetesJob::readPods()
{
    return kubectl({"get", "deployment", request().chosenName(), "--ignore-not-found",
                    R"(--output=jsonpath=0{.status.replicas}{"\n"}{.spec.template})"});
}

Task<> KubernetesJob::apply()
{
    QStringList secretVersion;
    if (!request().allSecrets().isEmpty()) {
        // On the server's side, since the other way keeps a copy of the values in an annotation.
        ES_TRY_VALUE(secretVersion, kubectl({"apply", "--server-side", "--field-manager=envstudio",
                                             "--filename=-", "--output=jsonpath={.metadata.resourceVersion}"},
                                            kubernetesSecret(request())));
    }
    ES_TRY(kubectl({"apply", "--filename=-"},
                   deployFiles(request(), image(), secretVersion.value(0)).front().text.toUtf8()));
    const QString name = request().chosenName();
    ES_TRY_VALUE(const QStringList lines,
                 kubectl({"get", "service", name, "--output=jsonpath={.metadata.namespace}"}));
    setUrl(QUrl(compose("http://%1.%2.svc:%3", name, lines.value(0), request().port)));
    co_return {};
}

// Kubernetes replaces pods only if their template changes, but the tag may now name another image.
Task<> KubernetesJob::replaceUnchangedPods(QStringList podsBefore)
{
    const bool isImageKnown =
        request().image.contains('@') || (!request().namesMovableTag() && !image().id.isEmpty());
    if (isImageKnown || podsBefore.value(0).toInt() == 0)
        co_return {};
    ES_TRY_VALUE(const QStringList pods, readPods());
    if (pods.mid(1) == podsBefore.mid(1))
        ES_TRY(kubectl({"rollout", "restart", "deployment/" + request().chosenName()}));
    co_return {};
}

Task<> KubernetesJob::takeDown()
{
    ES_TRY_VALUE(const QStringList lines, kubectl({"delete", appliedKinds + QString(",secret"),
                                                   "--selector=" + kubernetesSelector(request())}));
    if (lines.filter(" deleted").isEmpty())
        co_return fail(ErrorCode::NotFound,
                       compose("Nothing named %1 is deployed there.", request().chosenName()),
                       "Check --name, --namespace and --context.");
    co_return {};
}

} // namespace es
