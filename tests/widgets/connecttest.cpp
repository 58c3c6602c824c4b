#include "tests/support/desktop.h"
#include "tests/support/network.h"
#include "tests/support/zoo.h"

#include <QTcpServer>

namespace es::testing {

class ConnectTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    static void connectTo(const QString &address)
    {
        Desktop::press(Qt::Key_L, Qt::ControlModifier);
        Desktop::type(address + '\r');
    }

private slots:
    void init() { m_folder.emplace(); }

    void aPlainServerHasFormsForItsActionResetAndParameters()
    {
        Desktop desktop(m_folder->path(), zoo("plain_parameters/docs#/default/add"));
        WAIT_UNTIL(desktop.isReady());
        QCOMPARE(desktop.window.windowTitle(), "Levels – EnvStudio");
        desktop.choose("level", "hard");
        desktop.click("Reset arguments");
        desktop.fill("start", "10\r");
        WAIT_FOR_EQUAL(desktop.shown("/observation"), R"({"count":10,"level":"hard","name":""})");
        desktop.fill("amount", "2");
        desktop.step();
        VERIFY_CONTAINS(desktop.read("Action problem"), "query.factor: Field required");
        desktop.fill("factor", "3");
        desktop.step();
        QCOMPARE(desktop.shown("/observation/count"), "16");

        desktop.fill("factor", "4");
        desktop.click("Branch here");
        WAIT_UNTIL(desktop.isReady());
        QCOMPARE(desktop.read("factor") + desktop.read("On show"), "3(hidden)");
    }

    void aRewardObjectGivesItsNumberAndShowsItsParts()
    {
        Desktop desktop(m_folder->path(), zoo("plain_total"));
        WAIT_UNTIL(desktop.isReady());
        desktop.step(R"({"amount":1})");
        QCOMPARE(desktop.read("Reward"), "0.50");
        VERIFY_CONTAINS(desktop.read("Overview"), "reward.parts speed 0.2 care 0.3");
        QCOMPARE(desktop.column("Reward and info"), QStringList{"reward_parts"});
    }

    void aTokenGoesToOneServerAndIsNotStored()
    {
        {
            Desktop desktop(m_folder->path(), zoo("private"));
            WAIT_UNTIL(desktop.read("Open problem").contains("refused access"));
            Desktop::type("open-sesame\tX-Team blue");
            desktop.click("Connect");
            VERIFY_CONTAINS(desktop.read("Connection problem"), "Header 1 is not of the form");
            desktop.fill("Headers", "X-Team: blue");
            desktop.click("Connect");
            WAIT_UNTIL(desktop.isReady());
            desktop.step();
            Desktop::press(Qt::Key_F5);
            WAIT_UNTIL(desktop.isReady() && desktop.read("Step") == "0");

            connectTo(zoo("private").replace("127.0.0.1", "localhost"));
            WAIT_UNTIL(desktop.read("Open problem").contains("refused access"));
            QCOMPARE(desktop.read("Token"), "");
        }
        QCOMPARE(filesBelow(m_folder->path()).size(), 2);
        for (const QString &file : filesBelow(m_folder->path()))
            QVERIFY(!readText(m_folder->filePath(file)).value().contains("sesame"));
    }

    void aTokenGivenWithAnotherKindOfTargetGoesToNoServer()
    {
        const QString level = m_folder->filePath("mine.yaml");
        QVERIFY(writeFile(level, "map: |\n  S.G\n"));
        Desktop desktop(m_folder->path());
        desktop.click("Token and headers");
        desktop.fill("Token", "open-sesame");
        connectTo(level);
        WAIT_UNTIL(desktop.isReady());
        Desktop::press(Qt::Key_L, Qt::ControlModifier);
        Desktop::type("http://127.0.0.1:1\t");
        QCOMPARE(desktop.read("Token"), "");
    }

    void headersAreForgottenForAnotherSchemeEvenAfterANewToken()
    {
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        const QString host = "127.0.0.1:" + QString::number(silent.serverPort());
        Desktop desktop(m_folder->path());
        desktop.click("Token and headers");
        desktop.fill("Headers", "X-Key: first");
        connectTo("https://" + host);
        QCOMPARE(desktop.read("Headers"), "X-Key: first");
        desktop.fill("Token", "second");
        Desktop::press(Qt::Key_L, Qt::ControlModifier);
        Desktop::type("http://" + host + '\t');
        QCOMPARE(desktop.read("Headers"), "");
        QCOMPARE(desktop.get<QLineEdit>("Token")->text(), "second");
    }

    void afterATimeOutTheEpisodeIsReplayedOnANewSession()
    {
        const QString gate = m_folder->filePath("gate");
        Desktop desktop(m_folder->path(), zoo("slow"));
        WAIT_UNTIL(desktop.isReady());
        desktop.step();
        const auto setReplyTime = [&](const QString &seconds) {
            desktop.runCommand("set timeouts");
            desktop.answer("Reply timeout", seconds);
            desktop.click("Play mode");
        };
        setReplyTime("0.05");
        desktop.fill("gate", gate + '\r');
        WAIT_UNTIL(desktop.read("Environment problem").contains("did not answer within 0.05 s"));
        QVERIFY(writeFile(gate, {}));

        setReplyTime("0");
        desktop.click("Reconnect and replay");
        WAIT_UNTIL(desktop.isReady());
        QCOMPARE(desktop.read("Step") + desktop.read("On show"), "1(hidden)");
        desktop.step("{}");
        QCOMPARE(desktop.shown("/observation/sent") + desktop.shown("/state/step_count"), "{}2");
    }

    void aServerThatComesBackGetsTheEpisodeAgain()
    {
        auto server = startServer(builtIn("grid_world"));
        const auto port = static_cast<quint16>(server->url().port());
        Desktop desktop(m_folder->path(), server->url().toString());
        WAIT_UNTIL(desktop.isReady());
        Desktop::press(Qt::Key_Down);
        Desktop::press(Qt::Key_Right);
        WAIT_UNTIL(desktop.isReady());
        server.reset();
        desktop.click("Reconnect and replay");
        WAIT_UNTIL(desktop.read("Environment problem").contains("cannot be reached"));

        server = std::move(Server::start(builtIn("grid_world"), {.port = port}).value());
        desktop.click("Reconnect and replay");
        WAIT_UNTIL(desktop.isReady());
        Desktop::press(Qt::Key_Down);
        WAIT_UNTIL(desktop.read("Grid").contains("row 2, column 1"));
    }
};

REGISTER_TEST(ConnectTest);

} // namespace es::testing

#include "connecttest.moc"
