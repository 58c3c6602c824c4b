#include "tests/support/network.h"

namespace es::testing {

using namespace std::chrono_literals;

class HttpTest : public QObject
{
    Q_OBJECT

    static QByteArray stepBody(const Json &action) { return jsonText({{"action", action}}).toUtf8(); }

    static QByteArray chunked(const QByteArray &body, qsizetype chunkSize)
    {
        QByteArray bytes = "POST /reset HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n";
        for (qsizetype start = 0; start < body.size(); start += chunkSize) {
            const QByteArray chunk = body.mid(start, chunkSize);
            bytes += QByteArray::number(chunk.size(), 16) + "\r\n" + chunk + "\r\n";
        }
        return bytes + "0\r\n\r\n";
    }

    static QString rowAfterStep(RawClient &client, const QByteArray &headers = {})
    {
        return jsonText(
            json(client.ask("POST /step", stepBody({{"action", "DOWN"}}), headers).body)["observation"]["x"]);
    }

private slots:
    void keepsADefaultEpisodeAndOneForEachSessionId()
    {
        const auto server = startServer(builtIn("grid_world"), {.maxSessions = 1});
        RawClient first(*server);
        RawClient second(*server);
        first.ask("POST /reset");
        first.ask("POST /reset", {}, "X-Session-Id: a\r\n");
        QCOMPARE(rowAfterStep(first), "1");
        QCOMPARE(rowAfterStep(second), "2");
        QCOMPARE(rowAfterStep(first, "X-Session-Id: a\r\n"), "1");
        QCOMPARE(rowAfterStep(second, "x-session-id: a\r\n"), "2");
        QCOMPARE(rowAfterStep(first), "3");
        const RawClient::Response full = first.ask("POST /reset", {}, "X-Session-Id: b\r\n");
        QCOMPARE(full.status, 503);
        VERIFY_CONTAINS(full.body, "CAPACITY_REACHED");
    }

    void aNamedSessionExpiresWhenIdle()
    {
        const auto server = startServer(builtIn("grid_world"), {.maxSessions = 1, .idleTime = 200ms});
        QCOMPARE(RawClient(*server).ask("POST /reset", {}, "X-Session-Id: a\r\n").status, 200);
        WAIT_FOR_EQUAL(RawClient(*server).ask("POST /reset", {}, "X-Session-Id: b\r\n").status, 200);
    }

    void productionLeavesOutTheSimulationRoutes()
    {
        const auto server = startServer(builtIn("echo"), {.production = true});
        RawClient client(*server);
        for (const char *line : {"POST /reset", "POST /step", "GET /state"})
            QCOMPARE(client.ask(line).status, 404);
        QVERIFY(!json(client.ask("GET /openapi.json").body)["paths"].contains("/reset"));
        QVERIFY(SocketClient(*server).isAlive());
    }

    void limitsTheBody_data()
    {
        QTest::addColumn<bool>("inChunks");
        QTest::addColumn<qint64>("size");
        QTest::addColumn<int>("status");
        for (const bool inChunks : {false, true}) {
            QTest::addRow("at the limit, chunked %d", inChunks) << inChunks << limits::requestBytes << 200;
            QTest::addRow("one more, chunked %d", inChunks) << inChunks << limits::requestBytes + 1 << 413;
            QTest::addRow("far more, chunked %d", inChunks) << inChunks << 4 * limits::requestBytes << 413;
        }
    }

    void limitsTheBody()
    {
        QFETCH(bool, inChunks);
        QFETCH(qint64, size);
        const auto server = startServer(builtIn("grid_world"));
        const QByteArray body = QByteArray("{}").leftJustified(size);
        RawClient client(*server);
        client.send(inChunks ? chunked(body, 60'000) : RawClient::request("POST /reset", body));
        const RawClient::Response response = client.receive();
        QTEST(response.status, "status");
        QCOMPARE(response.body.contains("limit of 16 MiB"), response.status == 413);
    }

    void refusesALargeBodyBeforeItIsSent()
    {
        const auto server = startServer(builtIn("grid_world"));
        RawClient client(*server);
        client.send("POST /reset HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: "
                    "99999999999999999999999\r\n\r\n");
        QCOMPARE(client.receive().status, 413);
        QVERIFY(client.waitForClose());
    }

    void limitsTheHead()
    {
        const auto server = startServer(builtIn("grid_world"));
        const auto answer = [&](qint64 size) {
            const QByteArray head =
                QByteArray("GET /health?").leftJustified(size - 13, 'a') + " HTTP/1.1\r\n\r\n";
            RawClient client(*server);
            for (qsizetype start = 0; start < head.size(); start += 5000)
                client.send(head.mid(start, 5000));
            return client.receive();
        };
        QCOMPARE(answer(limits::requestHeadBytes).status, 200);
        QCOMPARE(answer(limits::requestHeadBytes + 1).status, 431);
        VERIFY_CONTAINS(answer(10 * limits::requestHeadBytes).body, "limit of 64 KiB");
    }

    void dropsAClientThatStalls()
    {
        const auto server = startServer(builtIn("grid_world"), {.requestHeadTime = 500ms});
        for (const char *start : {"GET /health HTT", "POST /reset HTTP/1.1\r\nContent-Length: 5\r\n\r\n{"}) {
            RawClient client(*server);
            client.send(start);
            VERIFY_CONTAINS(client.receive().body, "within the limit of 0.5 s");
        }
        QVERIFY(RawClient(*server).waitForClose());
    }

    void readsARequestThatArrivesByteByByte()
    {
        const auto server = startServer(builtIn("grid_world"));
        RawClient client(*server);
        client.setSocketOption(QAbstractSocket::LowDelayOption, 1);
        for (const char byte : chunked(R"({"episode_id":"bits"})", 4)) {
            client.send(QByteArray(1, byte));
            // A whole exchange on another connection, so that the server has read this byte alone.
            QCOMPARE(RawClient(*server).ask("GET /health").status, 200);
        }
        QCOMPARE(client.receive().status, 200);
        VERIFY_CONTAINS(client.ask("GET /state").body, "bits");
    }

    void answersPipelinedRequestsInOrder()
    {
        const auto server = startServer(probeEnvironment());
        const Gate gate;
        RawClient client(*server);
        client.ask("POST /reset");
        client.send(RawClient::request("POST /step", stepBody(gate.action()))
                    + RawClient::request("GET /health")
                    + RawClient::request("GET /nothing", {}, "Connection: close\r\n"));
        WAIT_UNTIL(gate.isReached());
        QCOMPARE(RawClient(*server).ask("POST /reset", {}, "X-Session-Id: other\r\n").status, 200);
        gate.open();
        VERIFY_CONTAINS(client.receive().body, "observation");
        VERIFY_CONTAINS(client.receive().body, "healthy");
        QCOMPARE(client.receive().status, 404);
        QVERIFY(client.waitForClose());
    }

    void invitesTheBodyWhenAsked()
    {
        const auto server = startServer(builtIn("grid_world"));
        RawClient client(*server);
        client.send("POST /reset HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
        QCOMPARE(client.receive().status, 100);
        client.send("{}");
        QCOMPARE(client.receive().status, 200);
    }

    void survivesClientsThatHangUpInMidStep()
    {
        const auto server = startServer(probeEnvironment());
        RawClient(*server).ask("POST /reset");
        for (int round = 0; round < 5; ++round) {
            const Gate gate;
            RawClient client(*server);
            client.send(RawClient::request("POST /step", stepBody(gate.action())));
            WAIT_UNTIL(gate.isReached());
            client.abort();
            QCOMPARE(RawClient(*server).ask("GET /health").status, 200);
        }
        VERIFY_CONTAINS(RawClient(*server).ask("GET /state").body, R"("step_count":5)");
    }

    void anExceptionIsA500WithItsMessage()
    {
        const auto server = startServer(probeEnvironment());
        RawClient client(*server);
        client.ask("POST /reset");
        const RawClient::Response response = client.ask("POST /step", stepBody({{"command", "throw"}}));
        QCOMPARE(response.status, 500);
        VERIFY_CONTAINS(response.body, "broken on purpose");
        QCOMPARE(client.ask("POST /step", stepBody(Json::object())).status, 200);
    }

    void refusesOtherPeoplesPages_data()
    {
        QTest::addColumn<QByteArray>("headers");
        QTest::addColumn<bool>("allowed");
        const auto row = [](const QByteArray &headers, bool allowed) {
            QTest::newRow(headers.left(80)) << headers + "\r\n" << allowed;
        };
        row("Host: 127.0.0.1:1", true);
        row("Host: [::1]:1", true);
        row("Host: localhost:1\r\nOrigin: http://localhost:1", true);
        row("Origin: https://friend.example", true);
        row("Origin: https://space.example", true);
        row("Host: localhost:1\r\nOrigin: http://localhost:2", false);
        row("Origin: http://friend.example", false);
        row("Origin: https://friend.example.evil.example", false);
        row("Origin: null", false);
        row("Host: evil.example\r\nOrigin: http://evil.example", false);
        row("Host: 127.0.0.1.evil.example", false);
        row("Origin: https://evil.example" + QByteArray("\r\nA: b").repeated(500), false);
    }

    void refusesOtherPeoplesPages()
    {
        QFETCH(QByteArray, headers);
        QFETCH(bool, allowed);
        const auto server = startServer(builtIn("grid_world"),
                                        {.allowedOrigins = {"https://friend.example", "space.example"}});
        const int plain = RawClient(*server).ask("POST /reset", {}, headers).status;
        const int upgrade = RawClient(*server).ask("GET /ws", {}, headers + RawClient::upgradeHeaders).status;
        QVERIFY2(allowed ? plain == 200 && upgrade == 101 : plain / 100 == 4 && upgrade / 100 == 4,
                 qPrintable(compose("%1 %2", plain, upgrade)));
    }

    void letsAnAllowedPageReadResponses()
    {
        const auto server =
            startServer(builtIn("grid_world"), {.allowedOrigins = {"https://friend.example"}});
        const RawClient::Response response =
            RawClient(*server).ask("OPTIONS /step", {}, "Origin: https://friend.example\r\n");
        QCOMPARE(response.status, 204);
        VERIFY_CONTAINS(response.head, "access-control-allow-origin: https://friend.example");
    }
};

REGISTER_TEST(HttpTest);

} // namespace es::testing

#include "httptest.moc"
