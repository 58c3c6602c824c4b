#include "tests/support/network.h"

#include "core/base/platform.h"
#include "core/server/sessionworkers.h"

#include <QDir>

#include <thread>

namespace es::testing {

/// What crosses threads. `./dev test --full` runs it under ThreadSanitizer.
class ThreadsTest : public QObject
{
    Q_OBJECT

    static qsizetype threadsNamed(const QByteArray &name)
    {
        return std::ranges::count_if(
            QDir("/proc/self/task").entryList(QDir::Dirs | QDir::NoDotAndDotDot), [&](const QString &id) {
                QFile file("/proc/self/task/" + id + "/comm");
                return file.open(QIODevice::ReadOnly) && file.readAll().trimmed() == name;
            });
    }

private slots:
    void whatATaskHoldsIsDestroyedOnItsWorker()
    {
        std::atomic_int onThisThread = 0;
        const auto note = [&, here = std::this_thread::get_id()](void *) {
            onThisThread += std::this_thread::get_id() == here ? 1 : 0;
        };
        for (int count = 0; count < 20'000; ++count)
            SessionWorkers::instance().start([held = std::shared_ptr<void>(nullptr, note)] {});
        QVERIFY(SessionWorkers::instance().waitForDone(std::chrono::milliseconds(timeout)));
        QCOMPARE(onThisThread, 0);
    }

    void readsTheQuotaOfEitherKindOfGroup_data()
    {
        QTest::addColumn<QStringList>("files");
        QTest::addColumn<int>("cores");
        QTest::newRow("none") << QStringList{"0::/", "cpu.max", "max 100000"} << 0;
        QTest::newRow("a container's") << QStringList{"0::/", "cpu.max", "150000 100000"} << 2;
        QTest::newRow("a parent's") << QStringList{"0::/a/b", "a/cpu.max", "300000 100000", "a/b/cpu.max",
                                                   "800000 100000"}
                                    << 3;
        QTest::newRow("version 1") << QStringList{
            "3:cpuset:/\n2:cpu,cpuacct:/docker/1", "cpu/cpu.cfs_quota_us", "50000", "cpu/cpu.cfs_period_us",
            "100000"} << 1;
        QTest::newRow("version 1, none")
            << QStringList{"2:cpu:/", "cpu/cpu.cfs_quota_us", "-1", "cpu/cpu.cfs_period_us", "100000"} << 0;
    }

    void readsTheQuotaOfEitherKindOfGroup()
    {
        QFETCH(QStringList, files);
        const QTemporaryDir root;
        QVERIFY(writeFile(root.filePath("proc/self/cgroup"), files.takeFirst().toUtf8()));
        for (qsizetype index = 0; index < files.size(); index += 2)
            QVERIFY(
                writeFile(root.filePath("sys/fs/cgroup/" + files[index]), files[index + 1].toUtf8() + '\n'));
        QTEST(platform::coresByQuota(root.path()), "cores");
    }

    void socketThreadsComeWithSessionsUpToTheirLimit()
    {
        const auto server = startServer(builtIn("grid_world"), {.threads = 3});
        std::vector<std::unique_ptr<SocketClient>> clients;
        for (const auto &[sessions, threads] : {std::pair(0, 0), {16, 1}, {17, 2}, {60, 3}}) {
            while (std::ssize(clients) < sessions)
                QVERIFY(clients.emplace_back(std::make_unique<SocketClient>(*server))->isAlive());
            WAIT_FOR_EQUAL(threadsNamed("sockets"), threads);
        }
    }

    void noReplyIsCrossedBetweenThreads_data()
    {
        QTest::addColumn<bool>("isShort");
        QTest::newRow("short steps") << true;
        QTest::newRow("steps on workers") << false;
    }

    void noReplyIsCrossedBetweenThreads()
    {
        QFETCH(bool, isShort);
        constexpr int sessions = 50;
        constexpr int steps = 40;
        std::atomic_int logged = 0;
        const auto server = startServer(isShort ? builtIn("echo") : probeEnvironment(),
                                        {.threads = 4, .log = [&](const Json &) { ++logged; }});
        std::vector<std::unique_ptr<SocketClient>> clients(sessions);
        for (auto &client : clients)
            client = std::make_unique<SocketClient>(*server);
        // Every tenth is too long to be parsed on a socket's thread.
        const auto textOfStep = [](int session, int step) {
            return compose("%1/%2", session, step).leftJustified(step % 10 == 3 ? 70'000 : 9).toStdString();
        };
        for (int step = 0; step < steps; ++step) {
            for (int session = 0; session < sessions; ++session) {
                const std::string text = textOfStep(session, step);
                clients[session]->sendStep(
                    isShort ? Json{{"tool_name", "echo_message"}, {"arguments", {{"message", text}}}}
                            : Json{{"text", text}});
                clients[session]->flush();
            }
            QCOMPARE(RawClient(*server).ask("GET /metrics").status, 200);
        }
        for (int session = 0; session < sessions; ++session) {
            for (int step = 0; step < steps; ++step) {
                const Json seen = clients[session]->receive()["observation"];
                QVERIFY(stringOf(isShort ? seen["result"]["data"] : seen["seen"]["text"])
                        == textOfStep(session, step));
            }
        }
        VERIFY_CONTAINS(RawClient(*server).ask("GET /metrics").body, "\nenvstudio_steps_total 2000\n");
        clients.clear();
        WAIT_FOR_EQUAL(logged, 2 * sessions);
    }

    void httpAndASocketShareOneSession()
    {
        constexpr int steps = 300;
        const auto server = startServer(builtIn("grid_world"));
        QCOMPARE(RawClient(*server).ask("POST /reset", {}, "X-Session-Id: s\r\n").status, 200);
        SocketClient socket(*server, "/ws?session_id=s");
        std::jthread other([&] {
            RawClient client(*server);
            for (int step = 0; step < steps; ++step)
                client.ask("POST /step", R"({"action":{"action":"UP"}})", "X-Session-Id: s\r\n");
        });
        for (int step = 0; step < steps; ++step) {
            socket.sendStep({{"action", "UP"}});
            socket.flush();
            server->session("s")->look([](const WatchableSession::Look &) {});
        }
        for (int step = 0; step < steps; ++step)
            QVERIFY(socket.receive().contains("observation"));
        other.join();
        QCOMPARE(socket.ask(R"({"type":"state"})")["step_count"].get<int>(), 2 * steps);
    }

    void stepsThatComputeForLongStarveNobody()
    {
        std::atomic_int running = 0;
        std::atomic_bool mayEnd = false;
        const int sessions = 3 * platform::usableCores();
        for (int session = 0; session < sessions; ++session) {
            std::make_shared<SerialSession>(probeEnvironment())->post([&](Session &) {
                ++running;
                while (!mayEnd) {
                }
            });
        }
        const bool haveAllBegun = waitFor([&] { return running == sessions; });
        mayEnd = true;
        QVERIFY(SerialSession::waitForWorkers(std::chrono::milliseconds(timeout)) && haveAllBegun);
    }
};

REGISTER_TEST(ThreadsTest);

} // namespace es::testing

#include "threadstest.moc"
