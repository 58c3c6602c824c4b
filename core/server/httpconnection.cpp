#include "httpconnection.h"

#include "core/base/durations.h"
#include "core/base/platform.h"
#include "core/base/text.h"

#include <QCryptographicHash>
#include <QNetworkProxy>

namespace es {
namespace {

constexpr std::chrono::seconds lingerTime(5);

HttpResponse bodyTooLarge()
{
    return HttpResponse::failure(
        413, compose("The request body is larger than the limit of %1", byteLimit(limits::requestBytes))
                 .toStdString());
}

HttpResponse outOfDescriptors()
{
    return HttpResponse::refusing(
        {"CAPACITY_REACHED",
         "The server has run out of file descriptors. Close connections, or raise its ulimit -n."});
}

std::optional<HttpResponse> checkHandshake(const HttpRequest &request)
{
    constexpr qsizetype keyBytes = 16;
    if (QByteArray::fromBase64(request.headers.value("sec-websocket-key")).size() != keyBytes)
        return HttpResponse::failure(400, "The WebSocket handshake is malformed");
    if (request.headers.value("sec-websocket-version") == "13")
        return std::nullopt;
    HttpResponse refusal = HttpResponse::failure(426, "Only version 13 of WebSocket is spoken");
    refusal.headers.emplace_back("sec-websocket-version", "13");
    return refusal;
}

std::string handshakeResponse(const HttpRequest &request)
{
    const QByteArray proof = QCryptographicHash::hash(request.headers.value("sec-websocket-key")
                                                          + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11",
                                                      QCryptographicHash::Sha1);
    return "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
           "Sec-WebSocket-Accept: "
           + proof.toBase64().toStdString() + "\r\n";
}

QByteArray reasonPhrase(int status)
{
    static const QHash<int, QByteArray> phrases{
        {200, "OK"},
        {202, "Accepted"},
        {204, "No Content"},
        {307, "Temporary Redirect"},
        {400, "Bad Request"},
        {401, "Unauthorized"},
        {403, "Forbidden"},
        {404, "Not Found"},
        {405, "Method Not Allowed"},
        {408, "Request Timeout"},
        {413, "Content Too Large"},
        {422, "Unprocessable Content"},
        {426, "Upgrade Required"},
        {431, "Request Header Fields Too Large"},
        {500, "Internal Server Error"},
        {501, "Not Implemented"},
        {503, "Service Unavailable"},
    };
    return phrases.value(status);
}

/// The length of the head, with its empty line, or -1. Like Qt, skips space before the request line.
qsizetype headLength(const QByteArray &bytes)
{
    const qsizetype start =
        std::ranges::find_if(bytes, [](char byte) { return !QByteArrayView(" \t\v\r\n").contains(byte); })
        - bytes.begin();
    for (qsizetype end = bytes.indexOf('\n', start); end >= 0; end = bytes.indexOf('\n', end + 1)) {
        const QByteArrayView rest = QByteArrayView(bytes).sliced(end + 1);
        if (rest.startsWith('\n') || rest.startsWith("\r\n"))
            return end + (rest.startsWith('\n') ? 2 : 3);
    }
    return -1;
}

/// A proxy in front could take such a request to end elsewhere than we do.
bool isFramedAmbiguously(const QByteArray &head)
{
    const QByteArray lines = head.trimmed().toLower();
    return lines.contains("\n ") || lines.contains("\n\t")
           || lines.count("\ncontent-length") + lines.count("\ntransfer-encoding") > 1;
}

qint64 queuedSize(const HttpRequest &request)
{
    return request.body.size() + limits::requestHeadBytes;
}

} // namespace

HttpConnection::HttpConnection(const Setup &setup, bool invitesBodies, QObject *parent)
    : QTcpSocket(parent), m_setup(setup), m_invitesBodies(invitesBodies)
{
    setProxy(QNetworkProxy::NoProxy);
    connect(this, &QIODevice::readyRead, this, &HttpConnection::inspectArrivals);
    m_deadline.setSingleShot(true);
    connect(&m_deadline, &QTimer::timeout, this, &HttpConnection::onDeadline);
    waitAtMost(setup.options.requestHeadTime);
}

// Qt reads inside a transaction, and reads all there is unless a request ends. So what is available here
// is exactly what has not been inspected yet.
void HttpConnection::inspectArrivals()
{
    if (!isOpen())
        return;
    if (m_ending) {
        if (isTransactionStarted())
            commitTransaction();
        skip(bytesAvailable());
        return;
    }
    if (bytesAvailable() > limits::backlogBytes) {
        abort();
        return;
    }
    if (bytesAvailable() == 0)
        return;

    qint64 bodyBytes = bytesAvailable();
    if (!m_headComplete) {
        if (m_head.isEmpty())
            waitAtMost(m_setup.options.requestHeadTime);
        const qsizetype before = m_head.size();
        m_head += peek(limits::requestHeadBytes + 1 - before);
        const qsizetype length = headLength(m_head);
        if ((length < 0 ? m_head.size() : length) > limits::requestHeadBytes) {
            const QString detail = compose("The request head is larger than the limit of %1",
                                           byteLimit(limits::requestHeadBytes));
            reject(HttpResponse::failure(431, detail.toStdString()));
        }
        if (length < 0 || m_ending)
            return;
        m_head.truncate(length);
        bodyBytes -= length - before;
        inspectHead();
    }
    if (m_ending)
        return;
    waitAtMost(m_setup.options.requestHeadTime);

    // This limit holds whatever length the head gave. Chunks' own lines count too, hence the margin, and
    // what has just arrived may belong to the next request. submit() applies the exact limit.
    if (m_bodyBytes > limits::requestBytes + limits::requestBytes / 8)
        reject(bodyTooLarge());
    m_bodyBytes += bodyBytes;
}

void HttpConnection::inspectHead()
{
    m_headComplete = true;
    const QByteArray length = headValue("content-length");
    if (isFramedAmbiguously(m_head))
        reject(
            HttpResponse::failure(400, "The head has a folded line, or gives the body's length in two ways"));
    else if (!std::ranges::all_of(length, [](char digit) { return digit >= '0' && digit <= '9'; }))
        reject(HttpResponse::failure(400, "Content-Length is not a number"));
    else if (length.toDouble() > limits::requestBytes)
        reject(bodyTooLarge());
    else if (m_invitesBodies && headValue("expect") == "100-continue" && m_queue.empty())
        write("HTTP/1.1 100 Continue\r\n\r\n");
}

void HttpConnection::submit(HttpRequest request)
{
    if (m_ending)
        return;
    const QByteArrayList headLines = m_head.trimmed().split('\n');
    const QList<QByteArray> requestLine = headLines[0].simplified().split(' ');
    // Qt drops every header when it dislikes one, which would hide a foreign Origin.
    if (request.headers.isEmpty() && headLines.size() > 1)
        return reject(HttpResponse::failure(400, "The request's headers are malformed or too many"));
    if (request.body.size() > limits::requestBytes)
        return reject(bodyTooLarge());
    if (m_isExcess && request.path != "/health")
        return reject(outOfDescriptors());
    m_queuedBytes += queuedSize(request);
    if (m_queuedBytes > limits::backlogBytes + limits::requestBytes)
        return reject(HttpResponse::failure(503, "Too many requests are waiting on this connection"));

    request.method = requestLine.first();
    m_ending = m_isExcess || headValue("connection").contains("close") || requestLine.last() == "HTTP/1.0";
    m_headComplete = false;
    m_bodyBytes = 0;
    m_deadline.stop();
    m_queue.push_back({std::move(request), std::nullopt, m_ending, std::exchange(m_head, {})});
    m_queue.back().sinceRead.start();
    if (m_queue.size() == 1)
        serveNext();
}

void HttpConnection::reject(HttpResponse response)
{
    if (std::exchange(m_ending, true))
        return;
    m_deadline.stop();
    inspectArrivals();
    m_queue.push_back({{}, std::move(response), true});
    if (m_queue.size() == 1)
        serveNext();
}

void HttpConnection::markAsExcess()
{
    m_isExcess = true;
    waitAtMost(std::min<std::chrono::milliseconds>(lingerTime, m_setup.options.requestHeadTime));
}

// Qt closes its own descriptor afterwards, which leaves the connection open.
std::shared_ptr<UpgradedSocket> HttpConnection::upgrade(const HttpRequest &request)
{
    std::optional<HttpResponse> refusal = checkHandshake(request);
    if (!refusal && (m_ending || !m_queue.empty() || bytesToWrite() > 0))
        refusal = HttpResponse::failure(400, "A WebSocket cannot open while responses are pending");
    auto socket = std::make_shared<UpgradedSocket>();
    if (!refusal && !m_isExcess)
        socket->descriptor = platform::duplicateSocket(socketDescriptor());
    // The copy's number counts: the connection's own is freed again, and so is always low.
    if (socket->descriptor < 0
        || platform::isAmongLastDescriptors(socket->descriptor, limits::descriptorsForRefusals)) {
        reject(refusal.value_or(outOfDescriptors()));
        return nullptr;
    }
    socket->peer = peerText();
    socket->head = m_head;
    socket->greeting = handshakeResponse(request);
    socket->unread = readAll();
    m_ending = true;
    return socket;
}

void HttpConnection::serveNext()
{
    if (const std::optional<HttpResponse> fixed = m_queue.front().fixedResponse)
        return send(*fixed);
    // Always through the mailbox: the answer may come from a worker, and after this socket has gone.
    m_setup.handler(m_queue.front().request, [this, address = m_mailbox.address()](HttpResponse response) {
        address.post(
            [this, response = std::move(response)] { response.relay ? relay(response) : send(response); });
    });
}

void HttpConnection::relay(const HttpResponse &response)
{
    if (!m_relay)
        m_relay = new HttpRelay(this, std::bind_front(&HttpConnection::onRelayed, this));
    Exchange &exchange = m_queue.front();
    exchange.relayed = response;
    const QByteArray &body = exchange.request.body;
    m_relay->pass(*response.relay, relayedHead(exchange.head, response.relay->key, peerText(), body.size()),
                  body);
}

void HttpConnection::onRelayed(HttpRelay::Outcome outcome)
{
    Exchange &exchange = m_queue.front();
    const HttpResponse own = std::exchange(exchange.relayed, {});
    if (outcome.status == 0)
        return abort();
    if (outcome.isWithheld)
        return send(own);
    // These never reached the environment.
    const bool isTurnedAway = QList{401, 403, 404, 405}.contains(outcome.status);
    ReplySummary summary{isTurnedAway ? ReplySummary::Other : own.summary.kind};
    if (outcome.status >= 400)
        summary = {summary.kind, "HTTP_" + std::to_string(outcome.status),
                   exchange.request.path.toStdString()};
    exchange.isLast = exchange.isLast || outcome.endsConnection;
    m_ending = m_ending || exchange.isLast;
    goOnAfter(takeAnswered(summary));
}

HttpConnection::Exchange HttpConnection::takeAnswered(const ReplySummary &summary)
{
    Exchange exchange = std::move(m_queue.front());
    m_queue.pop_front();
    m_queuedBytes -= queuedSize(exchange.request);
    const std::chrono::nanoseconds time(exchange.sinceRead.isValid() ? exchange.sinceRead.nsecsElapsed() : 0);
    m_setup.monitor.noteReply(summary, time,
                              exchange.request.headers.value("x-session-id").left(255).toStdString(),
                              summary.errorCode.empty() ? QString() : peerText());
    return exchange;
}

void HttpConnection::send(const HttpResponse &response)
{
    const Exchange exchange = takeAnswered(response.summary);
    if (state() != ConnectedState)
        return;
    if (bytesToWrite() > limits::backlogBytes)
        return abort();

    QByteArray head = "HTTP/1.1 " + QByteArray::number(response.status) + ' ' + reasonPhrase(response.status);
    if (response.status != 204)
        head += "\r\ncontent-length: " + QByteArray::number(response.body.size());
    if (!response.body.empty())
        head.append("\r\nx-content-type-options: nosniff\r\ncontent-type: ").append(response.contentType);
    if (exchange.isLast)
        head += "\r\nconnection: close";
    for (const auto &[name, value] : response.headers)
        head += "\r\n" + name + ": " + value;
    write(head + "\r\n\r\n");
    if (exchange.request.method != "HEAD")
        write(response.body.data(), static_cast<qint64>(response.body.size()));
    goOnAfter(exchange);
}

void HttpConnection::goOnAfter(const Exchange &exchange)
{
    flush();
    if (!m_queue.empty() && !exchange.isLast) {
        serveNext();
    } else if (exchange.fixedResponse) {
        // Closing while the client still sends would reset the connection and lose this response.
        if (bytesToWrite() == 0)
            platform::finishWriting(socketDescriptor());
        waitAtMost(lingerTime);
    } else if (exchange.isLast) {
        disconnectFromHost();
        waitAtMost(m_setup.options.requestHeadTime);
    } else if (m_head.isEmpty()) {
        waitAtMost(m_setup.options.idleTime);
    }
}

QString HttpConnection::peerText() const
{
    return compose("%1:%2", peerAddress().toString(), peerPort());
}

void HttpConnection::waitAtMost(std::chrono::milliseconds time)
{
    if (time.count() > 0)
        m_deadline.start(time);
}

void HttpConnection::onDeadline()
{
    if (!m_queue.empty())
        return waitAtMost(m_setup.options.requestHeadTime);
    if (m_ending || m_head.trimmed().isEmpty())
        return abort();
    const double seconds = toSeconds(m_setup.options.requestHeadTime);
    reject(HttpResponse::failure(
        408, compose("The request did not arrive within the limit of %1 s", seconds).toStdString()));
}

} // namespace es
