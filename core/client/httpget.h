#pragma once

#include "envclient.h"

#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QUrl>

namespace es {

/// The system's proxy for `url`, and none for this machine.
QNetworkProxy proxyFor(const QUrl &url);

/// Fetches JSON of at most limits::replyBytes. A server that answers with anything else gives
/// ErrorCode::Refused. `done` is dropped if `network` is destroyed first.
void getJson(QNetworkAccessManager &network, const QUrl &url, std::chrono::milliseconds timeLimit,
             Callback<Json> done);

} // namespace es
