#include "tests/support/network.h"

#include <QScopeGuard>
#include <QSignalSpy>
#include <QTimer>

namespace es::testing {

using namespace std::chrono_literals;

class SocketTest : public QObject
{
    Q_OBJECT

    /// A short text frame, masked with zeros.
    static QByteArray frame(const QByteArray &text)
    {
        return QByteArray(1, '\x81') + static_cast<char>(0x80 + text.size()) + QByteArray(4, 0) + text;
    }

private slots:
    void badMessagesLeaveTheSessionAlive()
    {
        const auto server = startServer(builtIn("grid_world"));
        SocketClient client(*server);
        client.sendStep({{"action", "DOWN"}});
        client.receive();
        QCOMPARE(textOf(client.ask("{")["code"]), "INVALID_JSON");
        QCOMPARE(textOf(client.ask("[1]")["code"]), "VALIDATION_ERROR");
        QCOMPARE(textOf(client.ask(R"({"type":"dance"})")["code"]), "UNKNOWN_TYPE");
        VERIFY_CONTAINS(textOf(client.ask(QString(100'000, '['))["message"]), "limit of 128");
        client.sendBinaryMessage("{}");
        QCOMPARE(textOf(client.receive()["code"]), "INVALID_JSON");
        QCOMPARE(jsonText(client.ask(R"({"type":"state"})")["agent_x"]), "1");
    }

    void aFullServerSaysSoAndRecovers()
    {
        const auto server = startServer(builtIn("grid_world"), {.maxSessions = 1});
        SocketClient first(*server);
        QVERIFY(first.isAlive());
        SocketClient second(*server);
        const Json refusal = second.ask(R"({"type":"reset"})");
        QCOMPARE(jsonText({refusal["code"], refusal["active_sessions"], refusal["max_sessions"]}),
                 R"(["CAPACITY_REACHED",1,1])");
        WAIT_UNTIL(second.isClosed());

        QVERIFY(first.ask(R"({"type":"close"})").is_null());
        SocketClient third(*server);
        QVERIFY(third.isAlive());
        third.abort();
        WAIT_UNTIL(SocketClient(*server).isAlive());
    }

    void aFailingConstructorIsReportedAndHoldsNoSlot()
    {
        const auto server = startServer(probeEnvironment(), {.maxSessions = 1});
        {
            qputenv("PROBE_FAILS_TO_START", "1");
            const auto restore = qScopeGuard([] { qunsetenv("PROBE_FAILS_TO_START"); });
            const Json refusal = SocketClient(*server).ask(R"({"type":"reset"})");
            QCOMPARE(textOf(refusal["code"]), "FACTORY_ERROR");
            VERIFY_CONTAINS(textOf(refusal["message"]), "no licence");
        }
        QVERIFY(SocketClient(*server).isAlive());
    }

    void slowSessionsHoldUpOnlyThemselves()
    {
        const auto server = startServer(probeEnvironment());
        const std::array<Gate, 24> gates;
        std::vector<std::unique_ptr<SocketClient>> slow;
        const auto release = qScopeGuard([&] { std::ranges::for_each(gates, &Gate::open); });
        for (const Gate &gate : gates) {
            slow.push_back(std::make_unique<SocketClient>(*server));
            slow.back()->sendStep(gate.action());
        }
        WAIT_UNTIL(std::ranges::all_of(gates, &Gate::isReached));

        QVERIFY(SocketClient(*server).isAlive());
        const QSignalSpy pongs(slow[0].get(), &QWebSocket::pong);
        slow[0]->ping();
        WAIT_FOR_EQUAL(pongs.size(), 1);
        QVERIFY(!slow[0]->hasReply());
    }

    void repliesKeepTheOrderOfTheirRequests()
    {
        const auto server = startServer(probeEnvironment());
        SocketClient client(*server);
        for (int number = 0; number < 500; ++number)
            client.sendStep({{"maybe", number}});
        for (int number = 0; number < 500; ++number)
            QCOMPARE(client.receive()["observation"]["seen"]["maybe"].get<int>(), number);
    }

    void aHangUpInMidStepFreesTheSlot()
    {
        const auto server = startServer(probeEnvironment(), {.maxSessions = 1});
        const Gate gate;
        SocketClient client(*server);
        client.sendStep(gate.action());
        WAIT_UNTIL(gate.isReached());
        client.abort();
        WAIT_UNTIL(SocketClient(*server).isAlive());
    }

    void stopsWhileAStepIsStuck()
    {
        auto server = startServer(probeEnvironment());
        const Gate gate;
        SocketClient client(*server);
        client.sendStep(gate.action());
        WAIT_UNTIL(gate.isReached());
        server.reset();
        WAIT_UNTIL(client.isClosed());
        QCOMPARE(client.closeCode(), QWebSocketProtocol::CloseCodeGoingAway);
    }

    void limitsAMessage()
    {
        const auto server = startServer(builtIn("grid_world"));
        const auto padded = [](qint64 size) { return QString(R"({"type":"state"})").leftJustified(size); };
        SocketClient client(*server);
        QVERIFY(client.ask(padded(limits::requestBytes)).contains("grid"));
        QVERIFY(client.ask(padded(limits::requestBytes + 1)).is_null());
        QCOMPARE(client.closeCode(), QWebSocketProtocol::CloseCodeTooMuchData);
        VERIFY_CONTAINS(client.closeReason(), "limit of 16 MiB");
    }

    void refusesAHugeFrameByItsHeader()
    {
        const auto server = startServer(builtIn("grid_world"));
        RawClient client(*server);
        QCOMPARE(client.ask("GET /ws", {}, RawClient::upgradeHeaders).status, 101);
        client.send(QByteArray::fromHex("81ff 0000000010000000 00000000"));
        QVERIFY(client.waitForReadyRead(timeout));
        const QByteArray closing = client.readAll();
        QCOMPARE(closing.left(1) + closing.mid(2, 2), QByteArray::fromHex("88 03f1"));
    }

    void dropsAClientThatNeverReads()
    {
        const auto server = startServer(probeEnvironment());
        RawClient client(*server);
        client.setReadBufferSize(1024);
        QCOMPARE(client.ask("GET /ws", {}, RawClient::upgradeHeaders).status, 101);
        WAIT_FOR_EQUAL(server->sessionCount(), 1);
        client.send(frame(R"({"type":"step","data":{"command":"inflate","maybe":1000000}})").repeated(80));
        WAIT_FOR_EQUAL(server->sessionCount(), 0);
    }

    void dropsAClientThatFloodsASlowSession()
    {
        const auto server = startServer(probeEnvironment());
        const Gate gate;
        SocketClient client(*server);
        client.sendStep(gate.action());
        WAIT_UNTIL(gate.isReached());
        for (int count = 0; count < 33; ++count)
            client.sendTextMessage(QString(limits::mebibyte, ' '));
        WAIT_UNTIL(client.isClosed());
        VERIFY_CONTAINS(client.closeReason(), "limit of 32 MiB");
    }

    void freesASilentSessionButNotABusyOne()
    {
        const auto server = startServer(probeEnvironment(), {.idleTime = 1s});
        const Gate gate;
        SocketClient busy(*server);
        busy.sendStep(gate.action());
        WAIT_UNTIL(gate.isReached());
        SocketClient pinging(*server);
        QTimer pings;
        pings.callOnTimeout([&] { pinging.ping(); });
        pings.start(20ms);

        // It connected last, so the others have been without a message for longer when it is freed.
        SocketClient silent(*server);
        VERIFY_CONTAINS(textOf(silent.receive()["message"]), "silent for longer than the limit of 1 s");
        WAIT_UNTIL(silent.isClosed());
        QVERIFY(pinging.isAlive());
        gate.open();
        QVERIFY(busy.receive().contains("observation"));
    }

    void aClientThatConnectsAgainCannotGoOnInAnotherEpisode_data()
    {
        QTest::addColumn<bool>("resets");
        QTest::addColumn<bool>("isCutOff");
        QTest::newRow("cut off") << true << true;
        QTest::newRow("closed by its client") << true << false;
        QTest::newRow("never reset") << false << true;
    }

    void aClientThatConnectsAgainCannotGoOnInAnotherEpisode()
    {
        QFETCH(bool, resets);
        QFETCH(bool, isCutOff);
        const QString step = R"({"type":"step","data":{"action":"DOWN"}})";
        const QString reset = R"({"type":"reset"})";
        const auto server =
            startServer(loadNative({Target::Kind::BuiltIn, "grid_world"}, builtIns()).value());
        SocketClient first(*server);
        QVERIFY(first.ask(resets ? reset : step).contains("observation"));
        isCutOff ? first.abort() : first.close();
        WAIT_UNTIL(server->sessions().empty());

        SocketClient again(*server);
        QVERIFY(again.isAlive());
        for (int tries = 0; tries < 2; ++tries)
            QCOMPARE(jsonText(again.ask(step)).contains("The episode was lost"), resets && isCutOff);
        QVERIFY(SocketClient(*server).ask(step).contains("observation"));
        again.ask(reset);
        QVERIFY(again.ask(step).contains("observation"));
    }

    void attachesToASessionMadeOverHttp()
    {
        const auto server = startServer(builtIn("grid_world"));
        QCOMPARE(
            RawClient(*server).ask("POST /reset", R"({"episode_id":"mine"})", "X-Session-Id: s\r\n").status,
            200);
        SocketClient attached(*server, "/ws?session_id=s");
        QCOMPARE(textOf(attached.ask(R"({"type":"state"})")["episode_id"]), "mine");
        VERIFY_CONTAINS(textOf(SocketClient(*server, "/ws?session_id=s").receive()["message"]),
                        "already has an attached");
        VERIFY_CONTAINS(textOf(SocketClient(*server, "/ws?session_id=t").receive()["message"]),
                        "Unknown session_id");
    }
};

REGISTER_TEST(SocketTest);

} // namespace es::testing

#include "sockettest.moc"
