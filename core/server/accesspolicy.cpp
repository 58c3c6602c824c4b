#include "accesspolicy.h"

#include "core/base/text.h"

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

} // namespace es
