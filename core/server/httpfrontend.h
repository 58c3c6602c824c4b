#pragma once

#include "httpconnection.h"

#include <QAbstractHttpServer>
#include <QPointer>
#include <QWebSocket>

namespace es {

/// Accepts connections, and has QtHttpServer parse their requests and upgrade their WebSockets.
/// What differs between Qt 6.4 and 6.8 is all in this class.
class HttpFrontend : public QAbstractHttpServer
{
public:
    struct Handlers
    {
        HttpConnection::Handler request;
        /// Returns the refusal of an upgrade, or nothing.
        std::function<std::optional<HttpResponse>(const HttpRequest &)> checkUpgrade;
        std::function<void(std::unique_ptr<QWebSocket>, QTcpSocket *transport, const HttpRequest &)>
            webSocket;
    };

    HttpFrontend(const ServerOptions &options, Handlers handlers);

    /// Returns the port.
    Result<quint16> start();

protected:
#if QT_VERSION < QT_VERSION_CHECK(6, 5, 0)
    bool handleRequest(const QHttpServerRequest &request, QTcpSocket *socket) override;
    void missingHandler(const QHttpServerRequest &, QTcpSocket *) override {}
#elif QT_VERSION >= QT_VERSION_CHECK(6, 8, 0)
    bool handleRequest(const QHttpServerRequest &request, QHttpServerResponder &responder) override;
    void missingHandler(const QHttpServerRequest &, QHttpServerResponder &) override {}
#else
#error "QtHttpServer was a changing preview in Qt 6.5 to 6.7. Use Qt 6.4, or 6.8 and later."
#endif

private:
    class Listener;

    struct Upgrade
    {
        QPointer<HttpConnection> connection;
        HttpRequest request;
    };

    bool admitUpgrade(HttpConnection *connection, HttpRequest request);
    void takeWebSockets();

    const ServerOptions &m_options;
    Handlers m_handlers;
    /// The connection whose bytes Qt is parsing. From 6.8 on, Qt does not say which that is.
    QPointer<HttpConnection> m_reading;
    std::vector<Upgrade> m_upgrades;
};

} // namespace es
