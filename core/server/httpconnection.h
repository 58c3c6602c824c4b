#pragma once

#include "framesocket.h"
#include "httprelay.h"
#include "monitor.h"
#include "serveroptions.h"

#include "core/base/mailbox.h"

#include <QElapsedTimer>
#include <QTcpSocket>
#include <QTimer>

#include <deque>

namespace es {

/// A client's socket, with what QtHttpServer lacks: limits on size and time, replies in the order of
/// their requests, `Expect: 100-continue` and `Connection: close`.
///
/// Qt parses the requests. This class sees each byte first, and writes the responses, because some must go
/// out before Qt has a request and others after the client may have gone.
class HttpConnection : public QTcpSocket
{
    Q_OBJECT

public:
    /// The settings shared by all connections of a server.
    struct Setup
    {
        const ServerOptions &options;
        Monitor &monitor;
        std::function<void(const HttpRequest &, Respond)> handler;
    };

    /// Must be constructed before Qt's server is given the socket, to be first on readyRead().
    /// `invitesBodies` answers `Expect: 100-continue`.
    HttpConnection(const Setup &setup, bool invitesBodies, QObject *parent);

    /// Takes the request that Qt has just finished parsing.
    void submit(HttpRequest request);
    /// Answers with `response`, in its turn, and then ends the connection.
    void reject(HttpResponse response);
    /// Marks a client that took one of the last descriptors. It gets one response: a refusal, except for
    /// /health.
    void markAsExcess();
    /// Hands the connection over to a WebSocket, or rejects the request and returns null.
    std::shared_ptr<UpgradedSocket> upgrade(const HttpRequest &request);

private:
    struct Exchange
    {
        HttpRequest request;
        std::optional<HttpResponse> fixedResponse;
        bool isLast = false;
        QByteArray head = {};
        QElapsedTimer sinceRead = {};
        /// The handler's response, while another server is asked.
        HttpResponse relayed = {};
    };

    void inspectArrivals();
    void inspectHead();
    QByteArray headValue(const QByteArray &name) const { return headerIn(m_head.toLower(), name); }
    void serveNext();
    void relay(const HttpResponse &response);
    void onRelayed(HttpRelay::Outcome outcome);
    void send(const HttpResponse &response);
    Exchange takeAnswered(const ReplySummary &summary);
    void goOnAfter(const Exchange &exchange);
    QString peerText() const;
    void waitAtMost(std::chrono::milliseconds time);
    void onDeadline();

    const Setup &m_setup;
    const bool m_invitesBodies;
    Mailbox m_mailbox{this};
    QTimer m_deadline{this};
    /// Made for the first request that is passed on.
    HttpRelay *m_relay = nullptr;

    /// The head of the request that is arriving.
    QByteArray m_head;
    bool m_headComplete = false;
    qint64 m_bodyBytes = 0;

    std::deque<Exchange> m_queue;
    qint64 m_queuedBytes = 0;
    bool m_ending = false;
    bool m_isExcess = false;
};

} // namespace es
