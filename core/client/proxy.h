#pragma once

#include <QNetworkProxy>
#include <QProcessEnvironment>
#include <QUrl>

namespace es {

/// The proxy for an http or https URL, from http_proxy, https_proxy, all_proxy and no_proxy in either letter
/// case, as curl and Python read them. The local machine is never reached through a proxy.
QNetworkProxy proxyFor(const QUrl &url,
                       const QProcessEnvironment &variables = QProcessEnvironment::systemEnvironment());

} // namespace es
