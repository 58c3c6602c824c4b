#include "tests/support/network.h"

#include "core/client/remoteclient.h"

namespace es::testing {

using namespace std::chrono_literals;

class OperatingTest : public QObject
{
    Q_OBJECT

private slots:
    void wantsItsToken_data()
    {
        QTest::addColumn<QByteArray>("header");
        QTest::addColumn<bool>("admits");
        const auto row = [](const QByteArray &value, bool admits) {
            QTest::newRow(value) << "Authorization: " + value + "\r\n" << admits;
        };
        QTest::newRow("none") << QByteArray() << false;
        row("Bearer se:same", true);
        row("bEARER   se:same", true);
        row("Basic " + QByteArray("anyone:se:same").toBase64(), true);
        row("Bearer se:sam", false);
        row("Bearer se:samE", false);
        row("Bearer se:same se:same", false);
        row("Bearer", false);
        row("se:same", false);
        row("Basic " + QByteArray("se:same").toBase64(), false);
    }

    void wantsItsToken()
    {
        QFETCH(QByteArray, header);
        QFETCH(bool, admits);
        const auto server = startServer(builtIn("echo"), {.webInterface = true, .token = "se:same"});
        for (const char *line :
             {"POST /reset", "GET /state", "GET /schema", "POST /mcp", "GET /metrics", "GET /web"})
            QCOMPARE(RawClient(*server).ask(line, {}, header).status, admits ? 200 : 401);
        for (const char *line : {"GET /ws", "GET /mcp"})
            QCOMPARE(RawClient(*server).ask(line, {}, header + RawClient::upgradeHeaders).status,
                     admits ? 101 : 401);
        for (const char *line : {"GET /health", "GET /ready"})
            QCOMPARE(RawClient(*server).ask(line, {}, header).status, 200);
    }

    void isNotReadyWhileFullButStaysHealthy()
    {
        const auto server = startServer(builtIn("grid_world"), {.maxSessions = 1});
        QCOMPARE(RawClient(*server).ask("GET /ready").body, R"({"status":"ready"})");
        SocketClient holder(*server);
        QVERIFY(holder.isAlive());
        const RawClient::Response full = RawClient(*server).ask("GET /ready");
        QCOMPARE(compose("%1 %2", full.status, full.body), R"(503 {"status":"full"})");
        QCOMPARE(RawClient(*server).ask("GET /health").status, 200);
        holder.ask(R"({"type":"close"})");
        QCOMPARE(RawClient(*server).ask("GET /ready").status, 200);
    }

    void drainingWaitsForSocketsAndUnfinishedEpisodes()
    {
        const auto server = startServer(probeEnvironment());
        QStringList started;
        const auto overHttp = [&](const char *id, const char *command) {
            RawClient client(*server);
            const QByteArray named = QByteArray("X-Session-Id: ") + id + "\r\n";
            const int status = started.contains(id) ? 200 : client.ask("POST /reset", {}, named).status;
            started.append(id);
            return status != 200 ? status
                                 : client
                                       .ask("POST /step",
                                            jsonText({{"action", {{"command", command}}}}).toUtf8(), named)
                                       .status;
        };
        SocketClient socket(*server);
        QVERIFY(socket.isAlive());
        QCOMPARE(overHttp("playing", "inspect"), 200);
        QCOMPARE(overHttp("over", "finish"), 200);
        std::optional<int> left;
        server->drain(std::chrono::milliseconds(2 * timeout), [&](int unfinished) { left = unfinished; });

        QCOMPARE(RawClient(*server).ask("GET /ready").body, R"({"status":"stopping"})");
        QCOMPARE(overHttp("new", "inspect"), 503);
        RemoteClient late(server->url());
        VERIFY_CONTAINS(outcome(await<Description>([&](auto done) { late.open(done); })), "is stopping");
        QVERIFY(socket.isAlive());
        socket.ask(R"({"type":"close"})");
        QVERIFY(SocketClient(*server, "/ws?session_id=playing").isAlive());
        QVERIFY(!left);
        QCOMPARE(overHttp("playing", "finish"), 200);
        WAIT_FOR_EQUAL(left.value_or(-1), 0);
    }

    void drainingEndsAtItsLimit()
    {
        auto server = startServer(builtIn("grid_world"));
        SocketClient socket(*server);
        QVERIFY(socket.isAlive());
        int left = 0;
        server->drain(200ms, [&](int unfinished) { left = unfinished; });
        WAIT_FOR_EQUAL(left, 1);
        server.reset();
        WAIT_UNTIL(socket.isClosed());
        QCOMPARE(socket.closeReason(), "The server has stopped");
    }

    void countsEachReplyInItsBucket()
    {
        Metrics metrics;
        for (const std::chrono::nanoseconds time : {1'000'000ns, 1'000'001ns, std::chrono::nanoseconds(1h)})
            metrics.countReply({ReplySummary::Step}, time);
        metrics.countReply({ReplySummary::Step, "EXECUTION_ERROR"}, 0ns);
        const QStringList lines = toQString(metrics.text({"a\"b\\c\n"})).split('\n');
        const auto value = [&](const QString &part) { return lines.filter(part).last().section(' ', -1); };
        QCOMPARE(value("\"step\",le=\"0.001\""), "2");
        QCOMPARE(value("\"step\",le=\"600\""), "3");
        QCOMPARE(value("\"step\",le=\"+Inf\""), "4");
        QCOMPARE(value("_sum{request=\"step\""), "3600.002000001");
        QCOMPARE(value("steps_total"), "3");
        QCOMPARE(value("EXECUTION_ERROR"), "1");
        QCOMPARE(value("environment=\"a\\\"b\\\\c\\n\""), "1");
    }

    void aFloodOfErrorsIsCountedButNotAllLogged()
    {
        constexpr int errors = 5000;
        int accounted = 0;
        int lines = 0;
        Monitor monitor([&](const Json &event) {
            ++lines;
            accounted += 1 + event.value("left_out", 0);
        });
        const auto fail = [&] { monitor.noteReply({ReplySummary::Step, "INVALID_JSON"}, {}, "s"); };
        int made = 0;
        for (; made < errors; ++made)
            fail();
        QVERIFY(lines >= Monitor::mostErrorsLoggedASecond && lines < errors);
        WAIT_UNTIL((fail(), ++made == accounted));
    }
};

REGISTER_TEST(OperatingTest);

} // namespace es::testing

#include "operatingtest.moc"
