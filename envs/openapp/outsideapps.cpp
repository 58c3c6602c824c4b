#include "outsideapps.h"

#include "core/base/readahead.h"
#include "envs/openapp/browser/reach.h"

#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QTimer>

namespace es::openapp {

Json readOutsideState(const QUrl &origin)
{
    constexpr std::chrono::seconds readTime(10);
    // Leaves room for the reply around it.
    constexpr int deepest = limits::nesting / 2;

    Json state = Json::object();
    QEventLoop loop;
    QNetworkAccessManager network;
    network.setProxy(QNetworkProxy::NoProxy);
    network.setRedirectPolicy(QNetworkRequest::SameOriginRedirectPolicy);
    std::size_t unanswered = stateRoutes.size();
    for (const auto &[key, route] : stateRoutes) {
        state[key] = Json::array();
        QNetworkReply *reply = network.get(QNetworkRequest(origin.resolved(QUrl(route))));
        boundReadingAhead(reply, limits::requestBytes + limits::mebibyte);
        QObject::connect(reply, &QNetworkReply::readyRead, reply, [reply] {
            if (reply->bytesAvailable() > limits::requestBytes)
                reply->abort();
        });
        QObject::connect(reply, &QNetworkReply::finished, &loop, [&, reply, name = key] {
            if (reply->error() == QNetworkReply::NoError)
                state[name] = parseJson(reply->readAll().toStdString(), deepest).value_or(Json::array());
            if (--unanswered == 0)
                loop.quit();
        });
        QTimer::singleShot(readTime, reply, &QNetworkReply::abort);
    }
    loop.exec();
    return state;
}

} // namespace es::openapp
