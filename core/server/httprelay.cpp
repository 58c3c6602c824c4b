#include "httprelay.h"

#include <QNetworkProxy>

namespace es {
namespace {

/// The most that is held for a slow client, on each side.
constexpr qint64 relayBufferBytes = limits::mebibyte;

} // namespace

QByteArray relayedHead(const QByteArray &head, const QByteArray &key, const QString &peer, qsizetype bodySize)
{
    static const QByteArrayList replaced{"content-length", "transfer-encoding", "expect", "x-envstudio-host"};
    QByteArray relayed;
    for (const QByteArray &line : head.trimmed().split('\n')) {
        if (!replaced.contains(line.left(line.indexOf(':')).trimmed().toLower()))
            relayed += line.trimmed() + "\r\n";
    }
    if (bodySize > 0)
        relayed += "content-length: " + QByteArray::number(bodySize) + "\r\n";
    return relayed + "x-envstudio-host: " + key + ' ' + peer.toUtf8() + "\r\n\r\n";
}

HttpRelay::HttpRelay(QTcpSocket *client, std::function<void(Outcome)> finished)
    : QObject(client), m_client(client), m_finished(std::move(finished))
{
    m_server.setProxy(QNetworkProxy::NoProxy);
    m_server.setReadBufferSize(relayBufferBytes);
    connect(&m_server, &QAbstractSocket::connected, this,
            [this] { m_server.setSocketOption(QAbstractSocket::LowDelayOption, 1); });
    connect(&m_server, &QIODevice::readyRead, this, &HttpRelay::pump);
    connect(&m_server, &QAbstractSocket::errorOccurred, this, &HttpRelay::pump, Qt::QueuedConnection);
    connect(client, &QIODevice::bytesWritten, this, &HttpRelay::pump, Qt::QueuedConnection);
}

void HttpRelay::pass(const RelayOrder &order, const QByteArray &head, const QByteArray &body)
{
    if (m_server.state() != QAbstractSocket::ConnectedState) {
        m_server.abort();
        m_server.connectToHost(QHostAddress::LocalHost, order.port);
    }
    m_stage = Stage::Head;
    m_head.clear();
    m_expectsBody = !head.startsWith("HEAD ");
    m_outcome = {.isWithheld = order.withholdsNotFound};
    m_server.write(head + body);
    if (m_server.state() == QAbstractSocket::ConnectedState)
        m_server.flush();
}

void HttpRelay::pump()
{
    bool hasRead = true;
    while (m_stage != Stage::Idle && m_client->bytesToWrite() < relayBufferBytes && hasRead)
        hasRead = advance();
    if (m_client->state() == QAbstractSocket::ConnectedState)
        m_client->flush();
    const bool isStuck = m_server.state() == QAbstractSocket::UnconnectedState
                         || m_server.bytesAvailable() >= relayBufferBytes;
    if (hasRead || !isStuck)
        return;
    m_outcome.status = m_stage == Stage::UntilClosed ? m_outcome.status : 0;
    finish();
}

bool HttpRelay::advance()
{
    if (m_stage == Stage::Head || m_stage == Stage::ChunkSize || m_stage == Stage::Trailer) {
        if (!m_server.canReadLine())
            return false;
        takeLine(m_server.readLine());
        return true;
    }
    if (m_server.bytesAvailable() == 0)
        return false;
    const QByteArray bytes = m_server.read(std::min(m_missingBytes, m_server.bytesAvailable()));
    forward(bytes);
    m_missingBytes -= bytes.size();
    if (m_missingBytes == 0 && m_stage == Stage::Chunk)
        m_stage = Stage::ChunkSize;
    else if (m_missingBytes == 0)
        finish();
    return true;
}

void HttpRelay::takeLine(const QByteArray &line)
{
    const bool isEmpty = line.trimmed().isEmpty();
    if (m_stage == Stage::Head) {
        m_head += line;
        return isEmpty ? takeHead() : void();
    }
    forward(line);
    if (m_stage == Stage::Trailer)
        return isEmpty ? finish() : void();
    const qint64 size = line.split(';').first().trimmed().toLongLong(nullptr, 16);
    // A line end follows each chunk.
    m_missingBytes = size + 2;
    m_stage = size > 0 ? Stage::Chunk : Stage::Trailer;
}

void HttpRelay::takeHead()
{
    const QByteArray head = m_head.toLower();
    const int status = m_outcome.status = head.mid(head.indexOf(' ') + 1, 3).toInt();
    m_outcome.isWithheld = m_outcome.isWithheld && status == 404;
    m_outcome.endsConnection = headerIn(head, "connection").contains("close");
    forward(m_head);

    const QByteArray length = headerIn(head, "content-length");
    if (!m_expectsBody || status == 204 || status == 304 || length == "0")
        return finish();
    m_missingBytes = length.isEmpty() ? std::numeric_limits<qint64>::max() : length.toLongLong();
    m_stage = headerIn(head, "transfer-encoding").contains("chunked") ? Stage::ChunkSize
              : length.isEmpty()                                      ? Stage::UntilClosed
                                                                      : Stage::Body;
    m_outcome.endsConnection = m_outcome.endsConnection || m_stage == Stage::UntilClosed;
}

void HttpRelay::forward(const QByteArray &bytes)
{
    if (!m_outcome.isWithheld && m_client->state() == QAbstractSocket::ConnectedState)
        m_client->write(bytes);
}

void HttpRelay::finish()
{
    m_stage = Stage::Idle;
    m_finished(m_outcome);
}

} // namespace es
