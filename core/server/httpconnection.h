#pragma once

#include "http.h"
#include "serveroptions.h"

#include "core/base/mailbox.h"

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
    using Handler = std::function<void(const HttpRequest &, Respond)>;

    /// Must be constructed before Qt's server is given the socket, to be first on readyRead().
    /// `invitesBodies` answers `Expect: 100-continue`.
    HttpConnection(const ServerOptions &options, Handler handler, bool invitesBodies, QObject *parent);

    /// Takes the request that Qt has just finished parsing.
    void submit(HttpRequest request);
    /// Answers with `response`, in its turn, and then ends the connection.
    void reject(HttpResponse response);
    /// False once the connection is ending, or while a response is owed.
    bool canUpgrade() const { return !m_ending && m_queue.empty(); }
    /// The WebSocket that took the socket over has limits of its own.
    void stopTimers() { m_deadline.stop(); }

private:
    struct Exchange
    {
        HttpRequest request;
        std::optional<HttpResponse> fixedResponse;
        bool isLast = false;
    };

    void inspectArrivals();
    void inspectHead();
    QByteArray headValue(const QByteArray &name) const;
    void serveNext();
    void send(const HttpResponse &response);
    void waitAtMost(std::chrono::milliseconds time);
    void onDeadline();

    const ServerOptions &m_options;
    Handler m_handler;
    const bool m_invitesBodies;
    Mailbox m_mailbox{this};
    QTimer m_deadline{this};

    /// Of the request that is arriving.
    QByteArray m_head;
    bool m_headComplete = false;
    qint64 m_chunkedBytes = 0;

    std::deque<Exchange> m_queue;
    qint64 m_queuedBytes = 0;
    bool m_ending = false;
};

} // namespace es
