#include "tests/support/network.h"

#include "core/base/owned.h"
#include "core/client/inprocessclient.h"
#include "core/client/plainapi.h"
#include "core/client/proxy.h"
#include "core/client/remoteclient.h"
#include "core/client/replyshape.h"

#include <QPointer>
#include <QTcpServer>

namespace es::testing {

class ClientTest : public QObject
{
    Q_OBJECT

    static Result<Description> open(EnvClient &client)
    {
        return await<Description>([&](auto done) { client.open(done); });
    }

    static Result<Json> step(EnvClient &client, const Json &action)
    {
        return send(client, {Request::Kind::Step, action});
    }

private slots:
    void aRequestIsAnsweredRightAfterAnotherWasDropped()
    {
        const std::unique_ptr<Server> server = startServer(probeEnvironment());
        HttpClient http({}, nullptr);
        const HttpCall call{.method = "POST", .url = server->url().resolved(QUrl("reset")), .body = "{}"};
        // The first request is dropped at each stage of connecting, sending and reading in turn.
        for (int microseconds = 0; microseconds < 1500; microseconds += 5) {
            TaskSlot slot(&http);
            slot.start(http.fetch(call, std::chrono::seconds(10)));
            for (const QDeadlineTimer pause{std::chrono::microseconds(microseconds), Qt::PreciseTimer};
                 !pause.hasExpired();)
                QCoreApplication::processEvents();
            const Result<HttpAnswer> answer = await<HttpAnswer>(
                [&](auto done) { slot.start(http.fetch(call, std::chrono::seconds(10)), done); });
            QVERIFY2(answer, qPrintable(answer ? QString() : answer.error().message));
            QCOMPARE(answer->status, 200);
        }
    }

    void anOddOpenApiDocumentIsStillDescribed()
    {
        const Result<Json> document = parseJson(std::string_view(
            "{\"paths\": {\"/reset\": {\"post\": {}}, \"/step\": {\"post\": {\"requestBody\": {\"content\": {"
            "\"application/json\": {\"schema\": {\"components\": 1, \"properties\": {"
            "\"a\": {\"$ref\": \"#\"}, \"b\": {\"$ref\": \"#/components/schemas/B\"}}}}}}}}},"
            "\"components\": {\"schemas\": {\"\": {}, \"B\": {}}}}"));
        const Description described = describePlainApi(document.value()).value();
        QCOMPARE(jsonText(described.schemas["action"]["components"]), "{\"schemas\":{\"B\":{}}}");
    }

    void bothClientsGiveTheSameAnswers()
    {
        const auto server = startServer(probeEnvironment());
        RemoteClient remote(server->url());
        InProcessClient local(probeEnvironment());
        QCOMPARE(jsonText(open(remote)->schemas), jsonText(open(local)->schemas));
        for (EnvClient *client : std::initializer_list<EnvClient *>{&remote, &local}) {
            QCOMPARE(outcome(step(*client, {{"count", 9}})),
                     "The environment refused it: count: Input should be less than or equal to 5.");
            QCOMPARE(outcome(step(*client, {{"command", "throw"}})),
                     "The environment failed: broken on purpose");
            QCOMPARE(jsonText(step(*client, {{"count", "2"}}).value()["observation"]["seen"]["count"]), "2");
        }
    }

    void aTimeOutEndsTheSession()
    {
        const auto server = startServer(probeEnvironment());
        const Gate gate;
        RemoteClient client(server->url());
        QVERIFY(open(client));
        client.setReplyTime(std::chrono::milliseconds(50));
        QCOMPARE(step(client, gate.action()).error().code, ErrorCode::TimedOut);
        gate.open();
        QCOMPARE(step(client, Json::object()).error().code, ErrorCode::TimedOut);
    }

    void saysThatAServerIsFull()
    {
        const auto server = startServer(builtIn("grid_world"), {.maxSessions = 1});
        SocketClient holder(*server);
        QVERIFY(holder.isAlive());
        RemoteClient client(server->url());
        QVERIFY(open(client));
        VERIFY_CONTAINS(outcome(step(client, {{"action", "UP"}})), "Server at capacity: 1/1");
    }

    void saysThatAServerHasGone()
    {
        auto server = startServer(builtIn("grid_world"));
        const QUrl url = server->url();
        RemoteClient client(url);
        QVERIFY(open(client));
        server.reset();
        VERIFY_CONTAINS(outcome(step(client, {{"action", "UP"}})), "was closed");
        RemoteClient late(url);
        VERIFY_CONTAINS(outcome(open(late)), "cannot be reached");
    }

    void saysThatAServerIsNotOpenEnv()
    {
        const auto server = startServer(builtIn("grid_world"));
        RemoteClient client(server->url().resolved(QUrl("/elsewhere")));
        VERIFY_CONTAINS(outcome(open(client)), "does not accept a WebSocket at /ws");
    }

    void givesUpOnAServerThatNeverAnswers()
    {
        QTcpServer mute;
        QVERIFY(mute.listen(QHostAddress::LocalHost));
        RemoteClient client(QUrl(compose("http://127.0.0.1:%1", mute.serverPort())));
        client.setReplyTime(std::chrono::milliseconds(50));
        QCOMPARE(open(client).error().code, ErrorCode::TimedOut);
    }

    void limitsAReply()
    {
        const auto server = startServer(probeEnvironment());
        RemoteClient client(server->url());
        QVERIFY(open(client));
        QCOMPARE(outcome(step(client, {{"command", "inflate"}, {"maybe", limits::replyBytes - 1000}})), "ok");
        VERIFY_CONTAINS(outcome(step(client, {{"command", "inflate"}, {"maybe", limits::replyBytes}})),
                        "100 MiB");
    }

    void picksProxiesFromTheUsualVariables()
    {
        const auto proxy = [](const char *url, const QStringList &settings) {
            QProcessEnvironment variables;
            for (const QString &setting : settings)
                variables.insert(setting.section('=', 0, 0), setting.section('=', 1));
            const QNetworkProxy chosen = proxyFor(QUrl(url), variables);
            return chosen.type() == QNetworkProxy::NoProxy
                       ? "none"
                       : compose("%1@%2:%3", chosen.user(), chosen.hostName(), chosen.port());
        };
        QCOMPARE(proxy("https://a.example", {"HTTPS_PROXY=http://me:pw@p.example:81", "http_proxy=q"}),
                 "me@p.example:81");
        QCOMPARE(proxy("http://a.example", {"HTTPS_PROXY=p", "ALL_PROXY=socks5://s.example"}),
                 "@s.example:1080");
        QCOMPARE(proxy("http://nota.example", {"http_proxy=p:3128", "no_proxy=a.example"}), "@p:3128");
        for (const char *exempt : {"a.example", " x, .A.example", "*", "*.example", "b.a.example:80"})
            QCOMPARE(proxy("http://b.a.example", {"http_proxy=p", QString("NO_PROXY=") + exempt}), "none");
        QCOMPARE(proxy("http://10.1.2.3", {"http_proxy=p", "no_proxy=10.0.0.0/8"}), "none");
        for (const char *own : {"http://localhost:1", "http://127.0.0.2", "http://[::1]", "http://0.0.0.0"})
            QCOMPARE(proxy(own, {"http_proxy=p"}), "none");
    }

    void readsWhatPythonWritesBeyondJson()
    {
        QCOMPARE(
            jsonText(
                parseReply("[NaN,-Infinity,\"NaN \\\" NaN\",\"\\ud83d\\ude00 \\ud83d \\\\ud83d\"]").value()),
            "[\"NaN\",\"-Infinity\",\"NaN \\\" NaN\",\"😀 \uFFFD \\\\ud83d\"]");
        QVERIFY(!parseReply("[Nope]") && !parseReply("\"\\"));
    }

    void readsHeadersAndNeverQuotesThem()
    {
        QCOMPARE(parseHeaders(" Bearer abc\n", {"", "X-Team:  blue green\r"}).value(),
                 Headers({{"Authorization", "Bearer abc"}, {"X-Team", "blue green"}}));
        QCOMPARE(outcome(parseHeaders({}, {"A: b", "hunter2"})),
                 "Header 2 is not of the form \"Name: value\".");
        QVERIFY(!parseHeaders({}, {"A: b\r\nC: d"}) && !parseHeaders("two words", {}));
    }

    void aClientThatIsLetGoCallsNobodyBack()
    {
        bool called = false;
        Owned<EnvClient> client(new InProcessClient(builtIn("grid_world")));
        const QPointer<EnvClient> watched(client.get());
        client->send({Request::Kind::State}, [&](const Result<Reply> &) { called = true; });
        client->open([&](const Result<Description> &) { called = true; });
        client.reset();
        WAIT_UNTIL(watched.isNull());
        QVERIFY(!called);
    }
};

REGISTER_TEST(ClientTest);

} // namespace es::testing

#include "clienttest.moc"
