#include "reach.h"

#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>

namespace es::openapp {
namespace {

int portOf(const QUrl &url)
{
    return url.port(url.scheme() == "https" ? 443 : 80);
}

bool sameOrigin(const QUrl &left, const QUrl &right)
{
    return left.scheme() == right.scheme() && left.host() == right.host() && portOf(left) == portOf(right);
}

QString originOf(const QUrl &url)
{
    return url.toString(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

bool isStateRoute(const QUrl &url)
{
    // Servers differ in what they take for the same path, so every spelling of it counts.
    const QString path =
        QDir::cleanPath(url.path().section(';', 0, 0).replace('\\', '/')).trimmed().toLower();
    return path == "/environment_variables" || path == "/reset"
           || std::ranges::any_of(stateRoutes, [&](const auto &route) { return path == route.second; });
}

} // namespace

Reach::Reach(const QUrl &outsideApps, QList<QUrl> allowedOrigins)
    : m_apps(originOf(outsideApps.isEmpty() ? QUrl(usualAppsOrigin) : outsideApps) + '/'),
      m_servers(std::move(allowedOrigins))
{
    if (!outsideApps.isEmpty())
        m_servers.append(m_apps);
}

bool Reach::isApps(const QUrl &url) const
{
    return sameOrigin(url, m_apps);
}

QUrl Reach::resolve(const QString &text, const QUrl &current) const
{
    static const QRegularExpression lacksScheme(
        R"(\A([\w.-]+:[0-9]+|[\w-]+(\.[\w-]+)*\.(com|org|net))([/?#]|\z))");
    const QString trimmed = text.trimmed();
    const QUrl given(trimmed.contains(lacksScheme) ? "http://" + trimmed : trimmed);
    if (!given.isValid())
        return {};
    QUrl url = (current.scheme().startsWith("http") ? current : m_apps).resolved(given);
    url.setUserInfo({});
    const QUrl usual(usualAppsOrigin);
    if (url.scheme() == usual.scheme() && url.port() == usual.port()
        && QStringList{"localhost", "127.0.0.1", "::1"}.contains(url.host())) {
        url.setScheme(m_apps.scheme());
        url.setAuthority(m_apps.authority());
    }
    return url;
}

QString Reach::refusalOf(const QUrl &url, bool opensAsPage) const
{
    if (url.isEmpty() || !url.isValid())
        return "That is not a URL.";
    if (url.scheme() != "http" && url.scheme() != "https")
        return compose("Only http and https pages can be opened, not \"%1:\".", shortened(url.scheme(), 40));
    if (!isApps(url) && std::ranges::none_of(m_servers, std::bind_front(sameOrigin, url))) {
        return compose("%1 is not allowed. The apps are at %2.", shortened(originOf(url), 200),
                       originOf(m_apps));
    }
    // On any origin, since another name may lead to the same server.
    if (opensAsPage && isStateRoute(url))
        return compose("%1 reads or resets the apps' data, and is closed to the agent.",
                       shortened(url.path(), 200));
    return {};
}

QString Reach::directHosts() const
{
    // Without this rule, loopback would bypass the proxy.
    QStringList rules{"<-loopback>"};
    for (const QUrl &server : m_servers) {
        const QString host = server.host(QUrl::EncodeUnicode);
        rules.append(compose(host.contains(':') ? "[%1]:%2" : "%1:%2", host, portOf(server)));
    }
    return rules.join(';');
}

} // namespace es::openapp
