#include "tests/support/network.h"

#include "core/base/owned.h"
#include "core/client/inprocessclient.h"
#include "core/client/websocketclient.h"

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
        return await<Json>([&](auto done) { client.step(action, done); });
    }

private slots:
    void bothClientsGiveTheSameAnswers()
    {
        const auto server = startServer(probeEnvironment());
        WebSocketClient remote(server->url());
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
        WebSocketClient client(server->url());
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
        WebSocketClient client(server->url());
        QVERIFY(open(client));
        VERIFY_CONTAINS(outcome(step(client, {{"action", "UP"}})), "Server at capacity: 1/1");
    }

    void saysThatAServerHasGone()
    {
        auto server = startServer(builtIn("grid_world"));
        const QUrl url = server->url();
        WebSocketClient client(url);
        QVERIFY(open(client));
        server.reset();
        VERIFY_CONTAINS(outcome(step(client, {{"action", "UP"}})), "was closed");
        WebSocketClient late(url);
        VERIFY_CONTAINS(outcome(open(late)), "cannot be reached");
    }

    void saysThatAServerIsNotOpenEnv()
    {
        const auto server = startServer(builtIn("grid_world"));
        WebSocketClient client(server->url().resolved(QUrl("/elsewhere")));
        VERIFY_CONTAINS(outcome(open(client)), "does not accept a WebSocket at /ws");
    }

    void givesUpOnAServerThatNeverAnswers()
    {
        QTcpServer mute;
        QVERIFY(mute.listen(QHostAddress::LocalHost));
        WebSocketClient client(QUrl(compose("http://127.0.0.1:%1", mute.serverPort())));
        client.setReplyTime(std::chrono::milliseconds(50));
        QCOMPARE(open(client).error().code, ErrorCode::TimedOut);
    }

    void limitsAReply()
    {
        const auto server = startServer(probeEnvironment());
        WebSocketClient client(server->url());
        QVERIFY(open(client));
        QCOMPARE(outcome(step(client, {{"command", "inflate"}, {"maybe", limits::replyBytes - 1000}})), "ok");
        VERIFY_CONTAINS(outcome(step(client, {{"command", "inflate"}, {"maybe", limits::replyBytes}})),
                        "100 MiB");
    }

    void aClientThatIsLetGoCallsNobodyBack()
    {
        bool called = false;
        Owned<EnvClient> client(new InProcessClient(builtIn("grid_world")));
        const QPointer<EnvClient> watched(client.get());
        client->state([&](const Result<Json> &) { called = true; });
        client->open([&](const Result<Description> &) { called = true; });
        client.reset();
        WAIT_UNTIL(watched.isNull());
        QVERIFY(!called);
    }
};

REGISTER_TEST(ClientTest);

} // namespace es::testing

#include "clienttest.moc"
