#include "tests/support/desktop.h"

#include <QProcess>

namespace es::testing {

/// The window records the trainer that test_trl.py names in variables.
class TrainingTest : public QObject
{
    Q_OBJECT

private slots:
    void recordsEveryRollout()
    {
        Desktop desktop(qEnvironmentVariable("TEST_FOLDER"));
        desktop.studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop.studio.opener.openTrusted(qEnvironmentVariable("TEST_PROJECT"));
        WAIT_UNTIL(desktop.isReady());
        Desktop::press(Qt::Key_9, Qt::AltModifier);
        desktop.click("Record all");

        QProcess trainer;
        trainer.setProcessChannelMode(QProcess::ForwardedChannels);
        trainer.start("sh", {"-c", qEnvironmentVariable("TEST_TRAINER") + " --url "
                                       + desktop.studio.openTarget.url().toString()});
        QVERIFY(waitFor([&] { return trainer.state() == QProcess::NotRunning; }, 4 * timeout));
        QCOMPARE(trainer.exitCode(), 0);
    }
};

REGISTER_TEST(TrainingTest);

} // namespace es::testing

#include "trainingtest.moc"
