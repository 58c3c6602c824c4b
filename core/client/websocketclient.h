#pragma once

#include "envclient.h"

#include <QNetworkAccessManager>
#include <QUrl>
#include <QWebSocket>

namespace es {

/// Plays an OpenEnv server over /ws.
class WebSocketClient : public EnvClient
{
public:
    /// `url` is the server's http or https root.
    explicit WebSocketClient(QUrl url, QObject *parent = nullptr);
    ~WebSocketClient() override;

    void open(Callback<Description> done) override;

protected:
    void transmit(const std::string &message) override;
    void hangUp() override;

private:
    QUrl route(const QString &path) const;
    void fetch(const QString &path, Json &target, std::function<void()> next);
    void openSocket();
    void onDisconnected();
    void finishOpening(const Result<Description> &result);

    const QUrl m_url;
    QNetworkAccessManager m_network{this};
    QWebSocket m_socket{QString(), QWebSocketProtocol::VersionLatest, this};
    Description m_description;
    /// Set until the socket is open.
    Callback<Description> m_opened;
};

} // namespace es
