#include "tests/support/network.h"

#include "core/apphost/launcher.h"
#include "core/base/quickjson.h"

#include <csignal>
#include <thread>

namespace es::testing {

/// The host's threads against real workers. ThreadSanitizer runs this class too.
class AppHostTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Launcher> m_launcher;

    static Json valueOf(SocketClient &client, const std::string &expression)
    {
        client.sendStep({{"run", expression}});
        return member(member(client.receive(), "observation"), "value");
    }

private slots:
    void initTestCase()
    {
        m_launcher = std::make_unique<Launcher>(
            Command{TESTS_PYTHON, {"-B", Launcher::unpack().value()}},
            Launcher::Settings{.workers = 2, .revives = true},
            Launcher::Serving{{{"calculator", "1"}, true}, {.port = 0, .threads = 2}}, nullptr);
        bool isReady = false;
        const QObject listener;
        connect(m_launcher.get(), &Launcher::reported, &listener,
                [&](const Json &event) { isReady = isReady || event["event"] == "ready"; });
        m_launcher->order({{"do", "start"},
                           {"id", 1},
                           {"root", TESTS_DIR "/support"},
                           {"paths", Json::array({TESTS_DIR "/support"})},
                           {"targets", Json::array({"hostedapp:app"})}});
        WAIT_UNTIL(isReady);
    }

    void cleanupTestCase() { m_launcher.reset(); }

    void anObserverGetsEachTurnWithItsOwnState()
    {
        constexpr int steps = 50;
        Server &server = *m_launcher->server();
        SocketClient client(server);
        client.ask(R"({"type":"reset","data":{"seed":4}})");
        const auto seen = std::make_shared<std::vector<SessionSnapshot>>();
        const auto mutex = std::make_shared<std::mutex>();
        const auto count = [&] {
            const std::scoped_lock lock(*mutex);
            return std::ssize(*seen);
        };
        const SharedSession session = server.sessions().at(0);
        session->observe([seen, mutex](SessionSnapshot snapshot) {
            const std::scoped_lock lock(*mutex);
            seen->push_back(std::move(snapshot));
            return true;
        });
        WAIT_FOR_EQUAL(count(), 1);
        for (int step = 0; step < steps; ++step) {
            client.sendStep({{"run", "1000"}});
            client.flush();
            session->look([](const WatchableSession::Look &) {});
        }
        for (int step = 0; step < steps; ++step)
            QVERIFY(client.receive().contains("observation"));

        QCOMPARE(count(), steps + 1);
        QCOMPARE(jsonText(seen->front().input), R"({"seed":4})");
        for (int step = 0; step <= steps; ++step) {
            QCOMPARE(seen->at(step).step, step);
            QCOMPARE(scalarsAt(seen->at(step).state)["step_count"].get<int>(), step);
        }
        QCOMPARE(seen->back().total, steps * 0.04);
    }

    void sessionsAreWatchedWhileWorkersDie()
    {
        constexpr int sessions = 40;
        Server &server = *m_launcher->server();
        const std::jthread watcher([&](const std::stop_token &stop) {
            while (!stop.stop_requested()) {
                for (const SharedSession &session : server.sessions())
                    session->look([](const WatchableSession::Look &) {});
                std::this_thread::sleep_for(std::chrono::milliseconds(2));
            }
        });
        std::vector<std::unique_ptr<SocketClient>> clients;
        std::vector<int> workers;
        while (clients.size() < sessions) {
            clients.push_back(std::make_unique<SocketClient>(server));
            workers.push_back(valueOf(*clients.back(), "os.getpid()").get<int>());
        }
        kill(workers.front(), SIGKILL);
        for (int index = 0; index < sessions; ++index) {
            if (workers[index] == workers.front()) {
                WAIT_UNTIL(clients[index]->isClosed());
                QCOMPARE(clients[index]->closeCode(), QWebSocketProtocol::CloseCodeBadOperation);
            } else {
                QCOMPARE(valueOf(*clients[index], "self.steps").get<int>(), 2);
            }
        }
        QVERIFY(std::ranges::count(workers, workers.front()) < sessions);
    }

    void theKindOfAMessageIsWhatPythonWillRead()
    {
        const auto kind = [](std::string_view text) { return MessageKind::of(Dialect::OpenEnv, text); };
        QVERIFY(kind(R"( {"data": {"type": "mcp"}, "typ\u0065": "step"})").isPlay);
        QVERIFY(kind(R"({"type":"reset","data":{"seed":100000000000000000000000}})").isTurn);
        QVERIFY(!kind(R"({"type":"step","data":{"type":"list_tools"}})").isTurn);
        for (const char *other :
             {R"({"type":"step","type":"mcp"})", R"({"type":"step","type":[]})", "[]", "", "{"})
            QVERIFY2(!kind(other).isPlay, other);
    }
};

REGISTER_TEST(AppHostTest);

} // namespace es::testing

#include "apphosttest.moc"
