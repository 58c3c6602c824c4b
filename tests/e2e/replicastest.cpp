#include "tests/support/desktop.h"

#include <QSpinBox>

namespace es::testing {

/// Deploying from the window, with the images that test_compose.py names in variables.
class ReplicasTest : public QObject
{
    Q_OBJECT

    static void openDialog(const Desktop &desktop)
    {
        desktop.runCommand("Deploy an image");
        Desktop::activate(desktop.get("Image")->window());
    }

private slots:
    void deploysPlaysAndTakesDown()
    {
        const QTemporaryDir folder;
        Desktop desktop(folder.path());
        openDialog(desktop);
        desktop.fill("Image", qEnvironmentVariable("TEST_IMAGE"));
        desktop.get<QSpinBox>("Replicas")->setValue(2);
        desktop.get<QSpinBox>("Port")->setValue(qEnvironmentVariableIntValue("TEST_PORT"));
        desktop.fill("Proxy image", qEnvironmentVariable("TEST_PROXY"));
        desktop.fill("Token", "open-sesame");
        desktop.click("Deploy");
        WAIT_UNTIL(desktop.find("Close"));
        VERIFY_CONTAINS(desktop.read("Deploy outcome") + desktop.read("Deploy log"),
                        "runs as 2 replicas at http");

        desktop.click("Play it");
        Desktop::activate(&desktop.window);
        WAIT_UNTIL(desktop.isReady());
        Desktop::press(Qt::Key_Down);
        WAIT_FOR_EQUAL(desktop.read("Step"), "1");
        QVERIFY(!readFile(folder.filePath("settings.ini")).value_or("").contains("open-sesame"));

        desktop.studio.opener.open("echo");
        WAIT_UNTIL(desktop.isReady());
        openDialog(desktop);
        QCOMPARE(desktop.get<QSpinBox>("Replicas")->value(), 2);
        VERIFY_CONTAINS(desktop.read("Deploy outcome"), "runs as 2 replicas at http");
        desktop.click("Deploy");
        WAIT_UNTIL(desktop.read("Deploy outcome").contains("runs with a token"));
        desktop.click("Take down…");
        desktop.click("Take it down");
        WAIT_UNTIL(desktop.read("Deploy outcome").contains("has been taken down"));
    }
};

REGISTER_TEST(ReplicasTest);

} // namespace es::testing

#include "replicastest.moc"
