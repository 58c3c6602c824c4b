#include "hubaccess.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>

namespace es {
namespace {

QString tokenFile(const QProcessEnvironment &variables)
{
    static const QRegularExpression reference(R"(\$(?|\{(\w+)\}|(\w+)))");
    const auto setting = [&](const char *name, const QString &fallback) {
        return variables.value(name).isEmpty() ? fallback : variables.value(name);
    };
    const QString home = setting("HF_HOME", setting("XDG_CACHE_HOME", "~/.cache") + "/huggingface");
    const QString written = setting("HF_TOKEN_PATH", home + "/token");
    QString path = written;
    for (const QRegularExpressionMatch &match : reference.globalMatch(written))
        path.replace(match.captured(), variables.value(match.captured(1), match.captured()));
    return path.startsWith("~/") ? setting("HOME", QDir::homePath()) + path.mid(1) : path;
}

} // namespace

HubAccess HubAccess::fromVariables(const QProcessEnvironment &variables)
{
    static const QRegularExpression trailingSlashes("/+$");
    HubAccess access;
    if (QString named = variables.value("HF_ENDPOINT").trimmed(); !named.isEmpty())
        access.endpoint = named.remove(trailingSlashes);
    access.isOffline = QStringList{"1", "on", "yes", "true"}.contains(variables.value("HF_HUB_OFFLINE"),
                                                                      Qt::CaseInsensitive);
    const QString file = tokenFile(variables);
    for (const QString &source : {QString("HF_TOKEN"), QString("HUGGING_FACE_HUB_TOKEN"), file}) {
        QString text = source == file ? skimText(file) : variables.value(source);
        access.token = text.remove('\r').remove('\n').trimmed();
        if (!access.token.isEmpty()) {
            access.tokenSource = source;
            break;
        }
    }
    return access;
}

QUrl HubAccess::url(const QString &path) const
{
    return QUrl::fromEncoded((endpoint + path).toUtf8());
}

bool HubAccess::isHub(const QUrl &other) const
{
    return haveSameOrigin(QUrl(endpoint), other);
}

Result<> HubAccess::checkUsable() const
{
    static const QRegularExpression oneWord(R"(\A[!-~]*\z)");
    const QUrl root(endpoint, QUrl::StrictMode);
    if (isOffline)
        return fail(ErrorCode::Unsupported, "HF_HUB_OFFLINE is set, so the Hub is not contacted.",
                    "Unset it.");
    if (root.host().isEmpty() || !root.userInfo().isEmpty()
        || (root.scheme() != "http" && root.scheme() != "https")) {
        return fail(ErrorCode::Usage, "HF_ENDPOINT is not a plain http or https address.",
                    "Unset it, or write it like https://hub.example.com.");
    }
    if (!token.contains(oneWord)) {
        return fail(ErrorCode::PermissionDenied,
                    compose("The token from %1 is not one word of ASCII characters.", tokenSource),
                    "Paste the token alone.");
    }
    return {};
}

Result<> HubAccess::requireToken() const
{
    if (!token.isEmpty())
        return {};
    return fail(
        ErrorCode::PermissionDenied, "You are not signed in to the Hub.",
        compose("Make a token that may write at %1. Set HF_TOKEN to it, or run \"hf auth login\"; the "
                "desktop also has Sign in.",
                tokensPage().toString()));
}

Failure HubAccess::readOnlyFailure() const
{
    return fail(ErrorCode::PermissionDenied, compose("The token from %1 may only read.", tokenSource),
                compose("Make one that may write at %1.", tokensPage().toString()));
}

bool haveSameOrigin(const QUrl &left, const QUrl &right)
{
    const int usualPort = left.scheme() == "https" ? 443 : 80;
    return left.scheme() == right.scheme() && left.host() == right.host()
           && left.port(usualPort) == right.port(usualPort);
}

} // namespace es
