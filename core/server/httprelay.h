#pragma once

#include "http.h"

#include <QTcpSocket>

namespace es {

/// Where a request is passed to.
struct RelayOrder
{
    /// The other server's port on loopback.
    quint16 port = 0;
    /// Proves to the other server that the request has been admitted.
    QByteArray key;
    /// A 404 is not sent on, so that the caller can answer instead.
    bool withholdsNotFound = false;
};

/// A request's `head` as it came, with a header that carries `key` and the client's address. `bodySize`
/// replaces what the head says of the body.
QByteArray relayedHead(const QByteArray &head, const QByteArray &key, const QString &peer,
                       qsizetype bodySize = 0);

/// Passes one client's requests to a server on loopback, one at a time, and streams the responses back
/// unchanged. Qt's HTTP client would rewrite headers and repeat a request whose connection was lost.
class HttpRelay : public QObject
{
public:
    struct Outcome
    {
        /// 0 if the server was lost before the response was whole.
        int status = 0;
        bool isWithheld = false;
        bool endsConnection = false;
    };

    /// `finished` is called once for each request, and may pass the next.
    HttpRelay(QTcpSocket *client, std::function<void(Outcome)> finished);
    ~HttpRelay() override { m_server.disconnect(this); }

    void pass(const RelayOrder &order, const QByteArray &head, const QByteArray &body);

private:
    enum class Stage { Idle, Head, Body, ChunkSize, Chunk, Trailer, UntilClosed };

    void pump();
    /// Returns false if nothing could be read.
    bool advance();
    void takeLine(const QByteArray &line);
    void takeHead();
    void forward(const QByteArray &bytes);
    void finish();

    QTcpSocket *const m_client;
    const std::function<void(Outcome)> m_finished;
    QTcpSocket m_server{this};
    Stage m_stage = Stage::Idle;
    bool m_expectsBody = true;
    QByteArray m_head;
    /// The bytes of the body or the chunk that are still to come.
    qint64 m_missingBytes = 0;
    Outcome m_outcome;
};

} // namespace es
