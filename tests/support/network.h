#pragma once

#include "sessions.h"

#include "core/server/server.h"

#include <QNetworkProxy>
#include <QRegularExpression>
#include <QTcpSocket>
#include <QTemporaryDir>
#include <QWebSocket>

namespace es::testing {

inline std::unique_ptr<Server> startServer(SharedEnvironment environment, ServerOptions options = {})
{
    options.port = 0;
    return std::move(Server::start(std::move(environment), options).value());
}

/// Holds the probe environment inside a step until it is opened.
class Gate
{
public:
    ~Gate()
    {
        open();
        SerialSession::waitForWorkers(std::chrono::milliseconds(timeout));
    }

    Json action() const { return {{"command", "wait"}, {"text", m_folder.filePath("gate").toStdString()}}; }
    bool isReached() const { return QFile::exists(m_folder.filePath("gate.waiting")); }
    void open() const { QVERIFY(writeFile(m_folder.filePath("gate"), {})); }

private:
    QTemporaryDir m_folder;
};

/// HTTP byte by byte. It blocks, which the server on its own thread does not mind.
class RawClient : public QTcpSocket
{
public:
    struct Response
    {
        /// 0 if the connection closed first.
        int status = 0;
        QString head = {};
        QString body = {};
    };

    explicit RawClient(const Server &server) : RawClient(server.url()) {}

    explicit RawClient(const QUrl &url)
    {
        setProxy(QNetworkProxy::NoProxy);
        connectToHost(QHostAddress::LocalHost, static_cast<quint16>(url.port()));
        waitForConnected(timeout);
    }

    static QByteArray request(const QByteArray &line, const QByteArray &body = {},
                              const QByteArray &headers = {})
    {
        return line + " HTTP/1.1\r\n" + (headers.contains("Host:") ? "" : "Host: localhost\r\n") + headers
               + "Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body;
    }

    void send(const QByteArray &bytes)
    {
        write(bytes);
        while (bytesToWrite() > 0 && waitForBytesWritten(timeout)) {
        }
    }

    Response receive()
    {
        static const QRegularExpression length("content-length: (\\d+)");
        if (!fillUntil([this] { return m_unread.contains("\r\n\r\n"); }))
            return {};
        const QString head = take(m_unread.indexOf("\r\n\r\n") + 4);
        const qsizetype size = length.match(head).captured(1).toLongLong();
        fillUntil([&] { return m_unread.size() >= size; });
        return {head.section(' ', 1, 1).toInt(), head, take(size)};
    }

    Response ask(const QByteArray &line, const QByteArray &body = {}, const QByteArray &headers = {})
    {
        send(request(line, body, headers));
        return receive();
    }

    /// Discards whatever else comes. False if the server keeps the connection open.
    bool waitForClose()
    {
        while (state() == ConnectedState && waitForReadyRead(timeout))
            readAll();
        return state() != ConnectedState;
    }

    static constexpr const char *upgradeHeaders =
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

private:
    bool fillUntil(const std::function<bool()> &enough)
    {
        while (!enough() && (bytesAvailable() > 0 || waitForReadyRead(timeout)))
            m_unread += readAll();
        return enough();
    }

    QString take(qsizetype size)
    {
        const QByteArray taken = m_unread.left(size);
        m_unread.remove(0, size);
        return QString::fromUtf8(taken);
    }

    QByteArray m_unread;
};

class SocketClient : public QWebSocket
{
public:
    explicit SocketClient(const Server &server, const QString &path = "/ws")
    {
        connect(this, &QWebSocket::textMessageReceived, this,
                [this](const QString &text) { m_received.append(text); });
        setProxy(QNetworkProxy::NoProxy);
        open(QUrl(compose("ws://127.0.0.1:%1%2", server.url().port(), path)));
        std::ignore =
            QTest::qWaitFor([this] { return state() != QAbstractSocket::ConnectingState; }, timeout);
    }

    ~SocketClient() override { disconnect(this); }

    bool isClosed() const { return state() == QAbstractSocket::UnconnectedState; }
    bool hasReply() const { return !m_received.isEmpty(); }

    /// The next message's `data`; null if the socket closes first.
    Json receive()
    {
        std::ignore = QTest::qWaitFor([this] { return hasReply() || isClosed(); }, timeout);
        return hasReply() ? json(m_received.takeFirst())["data"] : Json();
    }

    Json ask(const QString &text)
    {
        sendTextMessage(text);
        return receive();
    }

    void sendStep(const Json &action) { sendTextMessage(jsonText({{"type", "step"}, {"data", action}})); }
    bool isAlive() { return ask(R"({"type":"state"})").contains("step_count"); }

private:
    QStringList m_received;
};

} // namespace es::testing
