#include "tests/support/desktop.h"

#include <QClipboard>
#include <QDialog>

namespace es::testing {

class DeployTest : public QObject
{
    Q_OBJECT

private slots:
    void suggestsTheImageAndWritesFilesWithoutAnEngine()
    {
        const QTemporaryDir folder;
        Desktop desktop(folder.path());
        desktop.createProject("lava_maze", folder.path());
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Ship mode");
        desktop.click("Deploy…");
        QWidget *dialog = desktop.get("Image")->window();
        Desktop::activate(dialog);
        QCOMPARE(desktop.read("Image"), "openenv-lava_maze");
        QVERIFY(desktop.find("Proxy image") && !desktop.find("Namespace"));

        desktop.choose("Run on", "Kubernetes");
        desktop.fill("Image", "registry.test/team/maze:2");
        desktop.fill("Namespace", "My Team");
        desktop.click("Deploy");
        VERIFY_CONTAINS(desktop.read("Deploy outcome"), "\"My Team\" cannot be the namespace");

        desktop.fill("Namespace", "training");
        desktop.fill("Token", "open-sesame");
        // Ship has a button of this name too.
        const QList<QPushButton *> buttons = dialog->findChildren<QPushButton *>();
        QTest::mouseClick(*std::ranges::find(buttons, "Copy as command", &QPushButton::text), Qt::LeftButton);
        QCOMPARE(QGuiApplication::clipboard()->text(),
                 "envctl deploy registry.test/team/maze:2 --to kubernetes --namespace training --replicas 3 "
                 "--port 8080 --apply");
        VERIFY_CONTAINS(desktop.read("Deploy outcome"), "set ENVSTUDIO_SERVER_TOKEN");

        desktop.click("Take down…");
        auto *takeDown = desktop.get<QPushButton>("Take it down");
        QVERIFY(!takeDown->isDefault());
        qobject_cast<QDialog *>(takeDown->window())->reject();

        desktop.click("Write files…");
        WAIT_UNTIL(QApplication::activeModalWidget() != dialog);
        QApplication::activeModalWidget()->findChild<QLineEdit *>("fileNameEdit")->setText(folder.path());
        qobject_cast<QDialog *>(QApplication::activeModalWidget())->accept();
        WAIT_UNTIL(desktop.read("Deploy outcome").contains("The files of maze are in"));
        const QString written = readText(folder.filePath("kubernetes.yaml")).value();
        QVERIFY(written.contains("kind: PodDisruptionBudget"));
        QVERIFY(!written.contains("open-sesame"));
    }
};

REGISTER_TEST(DeployTest);

} // namespace es::testing

#include "deploytest.moc"
