#include "proxy.h"

#include <QHostAddress>
#include <QRegularExpression>

// Qt's own reading ignores the upper-case names, and depends on how it was built.
namespace es {
namespace {

bool isThisMachine(const QString &host)
{
    const QHostAddress address(host);
    return host == "localhost" || host.endsWith(".localhost") || address.isLoopback()
           || address == QHostAddress::AnyIPv4 || address == QHostAddress::AnyIPv6;
}

bool isExempt(const QUrl &url, const QString &exemptions)
{
    static const QRegularExpression separator("[,\\s]+");
    static const QRegularExpression anySubdomain(R"(^\*?\.)");
    const QString host = url.host();
    const QString withPort = host + ':' + QString::number(url.port(url.scheme() == "https" ? 443 : 80));
    return std::ranges::any_of(exemptions.toLower().split(separator, Qt::SkipEmptyParts), [&](QString entry) {
        if (entry.contains('/'))
            return QHostAddress(host).isInSubnet(QHostAddress::parseSubnet(entry));
        entry.remove(anySubdomain);
        return entry == "*" || ('.' + host).endsWith('.' + entry) || ('.' + withPort).endsWith('.' + entry);
    });
}

} // namespace

QNetworkProxy proxyFor(const QUrl &url, const QProcessEnvironment &variables)
{
    const auto setting = [&](const QString &name) {
        return variables.value(name, variables.value(name.toUpper())).trimmed();
    };
    QString address = setting(url.scheme() + "_proxy");
    if (address.isEmpty())
        address = setting("all_proxy");
    if (address.isEmpty() || isThisMachine(url.host()) || isExempt(url, setting("no_proxy")))
        return QNetworkProxy::NoProxy;

    const QUrl proxy(address.contains("://") ? address : "http://" + address);
    const bool isSocks = proxy.scheme().startsWith("socks");
    return {isSocks ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy, proxy.host(),
            static_cast<quint16>(proxy.port(isSocks ? 1080 : 80)), proxy.userName(), proxy.password()};
}

} // namespace es
