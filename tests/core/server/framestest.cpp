#include "tests/support/network.h"

namespace es::testing {

using namespace std::chrono_literals;

/// RFC 6455, byte by byte. Frames are written in hexadecimal, and masked with zeros.
class FramesTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Server> m_server;
    /// Only for the tests of pauses: a busy machine can stall any client for that long.
    std::unique_ptr<Server> m_impatient;

    /// All that the server sends until it closes.
    static QByteArray replyTo(const Server &server, const QByteArray &bytes)
    {
        RawClient client(server);
        client.send(RawClient::request("GET /ws", {}, RawClient::upgradeHeaders) + bytes);
        QByteArray heard;
        while (client.waitForReadyRead(timeout))
            heard += client.readAll();
        return heard.mid(heard.indexOf("\r\n\r\n") + 4);
    }

private slots:
    void initTestCase()
    {
        m_server = startServer(builtIn("grid_world"));
        m_impatient = startServer(builtIn("grid_world"), {.requestHeadTime = 300ms});
    }

    void provesTheHandshakeAsTheStandardDoes()
    {
        const auto answer = [this](const QByteArray &version, const QByteArray &key) {
            return RawClient(*m_server).ask(
                "GET /ws", {},
                "Connection: keep-alive, Upgrade\r\nUpgrade: WebSocket\r\nSec-WebSocket-Version: " + version
                    + "\r\nSec-WebSocket-Key: " + key + "\r\n");
        };
        VERIFY_CONTAINS(answer("13", "dGhlIHNhbXBsZSBub25jZQ==").head,
                        "Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n");
        QCOMPARE(answer("8", "dGhlIHNhbXBsZSBub25jZQ==").status, 426);
        QCOMPARE(answer("13", "c2hvcnQ=").status, 400);
    }

    void closesWithTheRightCode_data()
    {
        QTest::addColumn<QByteArray>("frames");
        QTest::addColumn<int>("code");
        const auto row = [](const char *name, const char *hex, int code) {
            QTest::newRow(name) << QByteArray::fromHex(hex) << code;
        };
        row("a close is echoed", "8882 00000000 0bb8", 3000);
        row("unmasked", "8101 61", 1002);
        row("compressed", "c181 00000000 61", 1002);
        row("an unknown opcode", "8380 00000000", 1002);
        row("an unknown control opcode", "8b80 00000000", 1002);
        row("a long ping", "89fe 007e 00000000", 1002);
        row("a ping in fragments", "0980 00000000", 1002);
        row("a continuation of nothing", "8080 00000000", 1002);
        row("a message inside a message", "0180 00000000 8180 00000000", 1002);
        row("half a close code", "8881 00000000 03", 1002);
        row("a close code that is only for programs", "8882 00000000 03ee", 1002);
        row("text that is not UTF-8", "8182 00000000 c328", 1007);
        row("a surrogate", "8183 00000000 eda080", 1007);
        row("a reason that is not UTF-8", "8883 00000000 03e8ff", 1007);
        row("a length with its top bit set", "81ff 8000000000000000 00000000", 1009);
        row("one byte too many, over two fragments", "0181 00000000 20 80ff 0000000001000000 00000000", 1009);
    }

    void closesWithTheRightCode()
    {
        QFETCH(QByteArray, frames);
        const QByteArray reply = replyTo(*m_server, frames);
        QCOMPARE(reply.left(1).toHex(), "88");
        QTEST(reply.mid(2, 2).toHex().toInt(nullptr, 16), "code");
    }

    void joinsFragmentsAroundAPingAndInsideACharacter()
    {
        RawClient client(*m_server);
        QCOMPARE(client.ask("GET /ws", {}, RawClient::upgradeHeaders).status, 101);
        client.send(QByteArray::fromHex("018a 00000000") + "{\"type\":\""
                    + QByteArray::fromHex("c3 8982 00000000 6869 0080 00000000 8083 00000000 a9227d"));
        QByteArray reply;
        while (!reply.endsWith("}}") && client.waitForReadyRead(timeout))
            reply += client.readAll();
        QCOMPARE(reply.left(4).toHex(), "8a026869");
        VERIFY_CONTAINS(QString::fromUtf8(reply), "Unknown message type: é");
    }

    void dropsAClientThatPausesInsideAMessage()
    {
        for (const char *start : {"81", "8185 00000000 7b", "0181 00000000 7b"})
            VERIFY_CONTAINS(QString::fromLatin1(replyTo(*m_impatient, QByteArray::fromHex(start))),
                            "paused for longer than the limit of 0.3 s");
    }

    void letsAClientPauseBetweenMessages()
    {
        SocketClient quiet(*m_impatient);
        quiet.setOutgoingFrameSize(1);
        QVERIFY(quiet.ask(QString(R"({"type":"state"})").leftJustified(100'000)).contains("grid"));
        // This one is dropped only once the limit has passed.
        QVERIFY(!replyTo(*m_impatient, QByteArray::fromHex("81")).isEmpty());
        QVERIFY(quiet.isAlive());
    }
};

REGISTER_TEST(FramesTest);

} // namespace es::testing

#include "framestest.moc"
