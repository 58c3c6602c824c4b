#include "deployrequest.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/server/serveroptions.h"
#include "core/ship/imagename.h"

#include <QRegularExpression>

namespace es {
namespace {

constexpr qsizetype longestDeployName = 50;

Result<> checkDeployLabel(const QString &text, const char *role, const char *pattern, qsizetype longest)
{
    if (text.size() <= longest && QRegularExpression(pattern).match(text).hasMatch())
        return {};
    return fail(
        ErrorCode::Usage, compose("\"%1\" cannot be the %2.", shortened(text, 80), role),
        compose("Use up to %1 lower-case letters, digits and inner hyphens, with a letter first.", longest));
}

Result<> checkDeployVariables(const DeployRequest &request)
{
    for (const QString &name : request.variables.keys() + request.secrets.keys()) {
        if (const Result<> checked = checkVariableName(name); !checked)
            return fail(ErrorCode::Usage, checked.error().message, checked.error().hint);
        if (name == serverTokenVariable)
            return fail(ErrorCode::Usage, compose("%1 is the token, and is given as that.", name));
        if (request.variables.contains(name) && request.secrets.contains(name))
            return fail(ErrorCode::Usage, compose("%1 is both a variable and a secret.", name));
    }
    return checkServerToken(request.token).map([](const QString &) {});
}

} // namespace

Result<> DeployRequest::check() const
{
    if (image.isEmpty() && (aim != Aim::Remove || name.isEmpty()))
        return fail(ErrorCode::Usage, "No image is named.",
                    "Build or push one first, with Ship or envctl build.");
    for (const auto &[text, role] : {std::pair(image, "image"), {proxyImage, "proxy's image"}})
        ES_RETURN_IF_FAILED(text.isEmpty() && aim == Aim::Remove ? Result<>() : checkImageName(text, role));
    ES_RETURN_IF_FAILED(checkDeployLabel(chosenName(), "deployment's name",
                                         R"(\A[a-z]([a-z0-9-]*[a-z0-9])?\z)", longestDeployName));
    ES_RETURN_IF_FAILED(
        checkDeployLabel(kubeNamespace, "namespace", R"(\A([a-z0-9]([a-z0-9-]*[a-z0-9])?)?\z)", 63));
    if (replicas < 1 || replicas > largestCount)
        return fail(ErrorCode::Usage, compose("The replicas should be from 1 to %1.", largestCount));
    if (platform == Platform::Compose && replicas > mostOnOneHost)
        return fail(ErrorCode::Usage, compose("Compose runs at most %1 replicas.", mostOnOneHost),
                    "Give each more cores.");
    if (mostReplicas != 0 && mostReplicas < replicas)
        return fail(ErrorCode::Usage,
                    compose("The maximum number of replicas should be at least the initial %1.", replicas));
    if (port < 1 || port > std::numeric_limits<quint16>::max())
        return fail(ErrorCode::Usage, "The port should be from 1 to 65535.");
    if (QHostAddress(host).isNull())
        return fail(ErrorCode::Usage, compose("\"%1\" is not an IP address.", host),
                    "Use 127.0.0.1 or 0.0.0.0.");
    return checkDeployVariables(*this);
}

QString DeployRequest::chosenName() const
{
    static const QRegularExpression others("[^a-z0-9]+");
    static const QRegularExpression ends("^[^a-z]+|-+$");
    if (!name.isEmpty())
        return name;
    const QString made = image.section('@', 0, 0).section('/', -1).section(':', 0, 0).replace(others, "-");
    const QString legal = made.left(longestDeployName).remove(ends);
    return legal.isEmpty() ? "environment" : legal;
}

QString DeployRequest::chosenFolder() const
{
    return folder.isEmpty() ? dataFolder("deployments/" + chosenName()) : absolutePath(folder);
}

Variables DeployRequest::allSecrets() const
{
    Variables all = secrets;
    if (!token.trimmed().isEmpty())
        all.insert(serverTokenVariable, token.trimmed());
    return all;
}

} // namespace es
