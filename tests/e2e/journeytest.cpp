#include "tests/support/desktop.h"

#include <QClipboard>
#include <QPlainTextEdit>
#include <QProcess>
#include <QScrollBar>
#include <QTemporaryDir>

namespace es::testing {

/// The window against real parts, which test_journey.py names in variables.
class JourneyTest : public QObject
{
    Q_OBJECT

    /// The first build installs a compiler and compiles envhost.
    static constexpr int buildTimeout = 25 * 60 * 1000;

    std::optional<QTemporaryDir> m_folder;

    static void chooseDestination(const Desktop &desktop)
    {
        desktop.click("Ship mode");
        desktop.openTab("Registry", "Destination");
        desktop.fill("Registry", qEnvironmentVariable("TEST_REGISTRY"));
        desktop.fill("Base image", qEnvironmentVariable("TEST_BASE_IMAGE"));
    }

    static QString log(const Desktop &desktop)
    {
        return desktop.get<QPlainTextEdit>("Ship log")->toPlainText();
    }

private slots:
    void init() { m_folder.emplace(); }

    void aProjectThatIsNoAppIsPlayedInItsImage()
    {
        Desktop desktop(m_folder->path(), qEnvironmentVariable("TEST_OTHER_SERVER"));
        desktop.click("Run its image");
        QVERIFY(waitFor([&] { return desktop.studio.ship.job() && !desktop.studio.ship.isBusy(); },
                        buildTimeout));
        WAIT_UNTIL(desktop.isReady());
        QVERIFY(desktop.studio.openTarget.targetText().startsWith("docker:"));
        QCOMPARE(desktop.shown("/observation/said"), R"("from the image")");
    }

    void fromLaunchToPushedImage()
    {
        Desktop desktop(m_folder->path());
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.isReady());
        for (int moves = 0; moves < 4; ++moves) {
            Desktop::press(Qt::Key_Down);
            Desktop::press(Qt::Key_Right);
        }
        WAIT_FOR_EQUAL(desktop.read("Episode status"), "Episode over after 8 steps, with a return of 0.30");

        desktop.createProject(qEnvironmentVariable("TEST_PROJECT"), m_folder->path());
        WAIT_UNTIL(desktop.isReady());
        chooseDestination(desktop);
        desktop.click("Play mode");
        for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Right, Qt::Key_Down})
            Desktop::press(key);
        WAIT_FOR_EQUAL(desktop.read("Step"), "3");

        desktop.ship();
        QVERIFY(desktop.find("Cancel"));
        QVERIFY(waitFor([&] { return !desktop.studio.ship.isBusy(); }, buildTimeout));
        QVERIFY2(desktop.read("Ship outcome").startsWith("Pushed"),
                 qPrintable(desktop.read("Ship outcome") + log(desktop)));
        QCOMPARE(desktop.read("Stages").count(": done."), 5);
        VERIFY_CONTAINS(desktop.read("Stages"), "2 of 2 match");
        VERIFY_CONTAINS(log(desktop), "The episode in Play gave the same results, over 3 steps.");
        VERIFY_CONTAINS(log(desktop), "digest: sha256:");

        const QScrollBar *bar = desktop.get<QPlainTextEdit>("Ship log")->verticalScrollBar();
        WAIT_FOR_EQUAL(bar->value(), bar->maximum());

        desktop.click("Play it");
        WAIT_UNTIL(desktop.isReady());
        Desktop::press(Qt::Key_Down);
        WAIT_UNTIL(desktop.read("Grid").contains("6 rows and 9 columns. The agent is at row 1, column 0"));
        QVERIFY(desktop.studio.openTarget.target()->isRemote());

        desktop.click("Ship mode");
        desktop.click("Return to the last project");
        desktop.click("Ship mode");
        QVERIFY(writeFile(desktop.studio.openTarget.project()->rulesPath, "map: SG"));
        WAIT_UNTIL(desktop.read("Ship outcome").contains("The project has changed since"));
    }

    void cancelAndQuitStopABuild()
    {
        Desktop desktop(m_folder->path());
        desktop.createProject("never_built", m_folder->path());
        QVERIFY(writeFile(m_folder->filePath("never_built/Dockerfile"),
                          "FROM base\nRUN echo stuck | rev && sleep 600\n"));
        chooseDestination(desktop);
        desktop.click("Build and push");
        WAIT_UNTIL(log(desktop).contains("kcuts"));
        QCOMPARE(desktop.window.focusWidget(), desktop.get("Cancel"));
        desktop.click("Cancel");
        WAIT_FOR_EQUAL(desktop.read("Ship outcome"), "Cancelled.");
        VERIFY_CONTAINS(desktop.read("Stages"), "Build the image: cancelled");

        desktop.ship();
        WAIT_UNTIL(log(desktop).contains("kcuts"));
        QVERIFY(!desktop.window.close());
        desktop.click("Stop and quit");
        WAIT_UNTIL(!desktop.window.isVisible());
        QCOMPARE(desktop.studio.ship.problem()->code, ErrorCode::Cancelled);
    }

    void copiedClientCodeRuns_data()
    {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("printed");
        QTest::newRow("grid_world") << "grid_world" << "-0.1 False\nReturn: -2.0";
        QTest::newRow("number_guessing") << "number_guessing" << "'guesses_remaining': 6";
        QTest::newRow("echo") << "echo" << "'data': '\"\\\\\\')#'";
    }

    void copiedClientCodeRuns()
    {
        QFETCH(QString, target);
        QFETCH(QString, printed);
        Desktop desktop(m_folder->path(), target);
        WAIT_UNTIL(desktop.isReady());
        if (target == "echo") {
            Desktop::type("\"\\')#");
            Desktop::press(Qt::Key_Return);
            WAIT_FOR_EQUAL(desktop.read("Step"), "1");
        }
        desktop.pick("Use from code", {"Copy client code"});
        QProcess python;
        python.setProcessChannelMode(QProcess::MergedChannels);
        python.start(qEnvironmentVariable("TEST_PYTHON"), {"-c", QGuiApplication::clipboard()->text()});
        QVERIFY(python.waitForFinished(timeout));
        VERIFY_CONTAINS(python.readAll(), printed);
        QCOMPARE(python.exitCode(), 0);
    }
};

REGISTER_TEST(JourneyTest);

} // namespace es::testing

#include "journeytest.moc"
