#include "httpget.h"

#include "core/base/text.h"

#include <QHostAddress>
#include <QNetworkReply>

namespace es {
namespace {

Result<Json> readReply(QNetworkReply &reply)
{
    const QUrl url = reply.request().url();
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (reply.error() == QNetworkReply::OperationCanceledError
        || reply.error() == QNetworkReply::TimeoutError)
        return fail(ErrorCode::TimedOut, compose("%1 did not answer in time.", url.authority()));
    if (status == 0) {
        return fail(ErrorCode::Disconnected,
                    compose("%1 cannot be reached: %2.", url.authority(), reply.errorString()),
                    "Check the address, and that its server is running.");
    }
    if (status != 200)
        return fail(ErrorCode::Refused, compose("%1 answered with status %2.", url.toString(), status));
    return parseJson(std::string_view(reply.readAll().toStdString())).map_error([&](const Error &) {
        return Error{ErrorCode::Refused, compose("%1 did not answer with JSON.", url.toString())};
    });
}

} // namespace

QNetworkProxy proxyFor(const QUrl &url)
{
    if (url.host() == "localhost" || QHostAddress(url.host()).isLoopback())
        return QNetworkProxy::NoProxy;
    return QNetworkProxyFactory::systemProxyForQuery(QNetworkProxyQuery(url))
        .value(0, QNetworkProxy::NoProxy);
}

void getJson(QNetworkAccessManager &network, const QUrl &url, std::chrono::milliseconds timeLimit,
             Callback<Json> done)
{
    QNetworkRequest request(url);
    request.setTransferTimeout(static_cast<int>(timeLimit.count()));
    network.setProxy(proxyFor(url));
    QNetworkReply *reply = network.get(request);
    const auto finished = QObject::connect(reply, &QNetworkReply::finished, &network, [reply, done] {
        reply->deleteLater();
        done(readReply(*reply));
    });
    QObject::connect(reply, &QNetworkReply::readyRead, &network, [reply, done, finished] {
        if (reply->bytesAvailable() <= limits::replyBytes || !QObject::disconnect(finished))
            return;
        reply->abort();
        reply->deleteLater();
        done(fail(ErrorCode::Disconnected,
                  compose("The reply is larger than the limit of %1.", byteLimit(limits::replyBytes))));
    });
}

} // namespace es
