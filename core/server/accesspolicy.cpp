#include "accesspolicy.h"

#include "core/base/text.h"

#include <QCryptographicHash>
#include <QUrl>

namespace es {
namespace {

QUrl asUrl(const QString &originOrHost, const QString &defaultScheme)
{
    return QUrl(originOrHost.contains("://") ? originOrHost : defaultScheme + "://" + originOrHost);
}

bool isSameOrigin(const QUrl &origin, const QString &allowed)
{
    const QUrl other = asUrl(allowed, origin.scheme());
    const int defaultPort = origin.scheme() == "https" ? 443 : 80;
    return !origin.host().isEmpty() && origin.scheme() == other.scheme() && origin.host() == other.host()
           && origin.port(defaultPort) == other.port(defaultPort);
}

// A name that an attacker controls can be made to resolve to 127.0.0.1; these cannot be theirs.
bool namesThisMachine(const QString &host, const QStringList &allowedOrigins)
{
    const QString name = asUrl(host, "http").host();
    const QHostAddress address(name);
    return name == "localhost" || name.endsWith(".localhost") || address.isLoopback()
           || address == QHostAddress::AnyIPv4
           || std::ranges::any_of(allowedOrigins, [&](const QString &allowed) {
                  return allowed == "*" || (!name.isEmpty() && asUrl(allowed, "http").host() == name);
              });
}

QByteArray tokenIn(const QByteArray &authorization)
{
    const QByteArrayList words = authorization.simplified().split(' ');
    const QByteArray scheme = words.size() == 2 ? words[0].toLower() : QByteArray();
    if (scheme != "basic")
        return scheme == "bearer" ? words[1] : QByteArray();
    const QByteArray userAndPassword = QByteArray::fromBase64(words[1]);
    return userAndPassword.mid(userAndPassword.indexOf(':') + 1);
}

} // namespace

std::optional<HttpResponse> checkAccess(const HttpRequest &request, const ServerOptions &options)
{
    const auto forbidden = [](const QString &what, const QString &value) {
        const QString detail =
            compose("The %1 \"%2\" is not allowed. Start the server with --allow-origin to "
                    "permit it.",
                    what, value);
        return HttpResponse::failure(403, detail.toStdString());
    };

    const QString host = QString::fromLatin1(request.headers.value("host"));
    if (options.address.isLoopback() && !host.isEmpty() && !namesThisMachine(host, options.allowedOrigins))
        return forbidden("Host", host);

    if (!request.headers.contains("origin"))
        return std::nullopt;
    const QString origin = QString::fromLatin1(request.headers.value("origin"));
    const auto permits = [url = QUrl(origin)](const QString &allowed) { return isSameOrigin(url, allowed); };
    if (permits(host) || options.allowedOrigins.contains("*")
        || std::ranges::any_of(options.allowedOrigins, permits))
        return std::nullopt;
    return forbidden("Origin", origin);
}

std::optional<HttpResponse> checkToken(const HttpRequest &request, const ServerOptions &options)
{
    if (options.token.isEmpty() || request.path == "/health" || request.path == "/ready")
        return std::nullopt;
    // By their digests, so that the time that this takes says nothing of the token.
    const auto digest = [](const QByteArray &text) {
        return QCryptographicHash::hash(text, QCryptographicHash::Sha256);
    };
    const QByteArray given = tokenIn(request.headers.value("authorization"));
    if (digest(given) == digest(options.token.toUtf8()))
        return std::nullopt;

    HttpResponse refusal = HttpResponse::failure(
        401, given.isEmpty() ? "This server needs a token. Send the header \"Authorization: Bearer TOKEN\"."
                             : "The token is not this server's.");
    const bool isBrowser = request.headers.value("accept").contains("text/html")
                           || request.headers.contains("sec-fetch-mode")
                           || request.headers.contains("origin");
    refusal.headers.emplace_back("www-authenticate",
                                 isBrowser ? "Basic realm=\"The token is the password\"" : "Bearer");
    return refusal;
}

} // namespace es
