#pragma once

#include "httpconnection.h"

#include <QAbstractHttpServer>
#include <QPointer>

namespace es {

/// Accepts connections, and has QtHttpServer parse their requests.
/// What differs between Qt 6.4 and 6.8 is all in this class.
class HttpFrontend : public QAbstractHttpServer
{
public:
    struct SocketHandlers
    {
        /// Returns the refusal of an upgrade, or nothing.
        std::function<std::optional<HttpResponse>(const HttpRequest &)> check;
        std::function<void(std::shared_ptr<UpgradedSocket>, const HttpRequest &)> open;
    };

    HttpFrontend(HttpConnection::Setup setup, SocketHandlers sockets);

    /// Starts listening, and returns the port.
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

    void takeUpgrade(const HttpRequest &request);

    const HttpConnection::Setup m_setup;
    const SocketHandlers m_sockets;
    /// The connection whose bytes Qt is parsing. From 6.8 on, Qt does not say which that is.
    QPointer<HttpConnection> m_reading;
};

} // namespace es
