#include "tests/support/desktop.h"

#include "core/eval/evalrun.h"
#include "widgets/editor/codeeditor.h"

#include <QDir>

#include <cstdio>

namespace es::testing {

/// The two halves of test_killed.py, which names the folder in a variable and does the killing.
class KilledTest : public QObject
{
    Q_OBJECT

    const QString m_folder = qEnvironmentVariable("TEST_FOLDER");
    const QString m_project = m_folder + "/maze";

    static void tell(const char *what, qint64 number)
    {
        std::printf("\n%s %lld\n", what, number);
        std::fflush(stdout);
    }

private slots:
    void opensEverything()
    {
        Desktop desktop(m_folder, m_project);
        QVERIFY(!desktop.settings.problem());
        WAIT_UNTIL(desktop.isReady());

        qint64 episodes = 0;
        for (const QString &name : filesBelow(desktop.episodeFolder).filter(QRegularExpression("jsonl$"))) {
            const Result<SharedEpisode> episode = Episode::open(desktop.episodeFolder + '/' + name);
            QCOMPARE(outcome(episode), "ok");
            QVERIFY2(!(*episode)->flaw() || (*episode)->flaw()->isTornEnd, qPrintable(name));
            ++episodes;
        }
        tell("episodes", episodes);

        qint64 complete = 0;
        for (const QFileInfo &folder :
             QDir(m_folder + "/runs").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            // Killed between making the folder and its first file, it is no run yet.
            if (QDir(folder.filePath()).isEmpty(QDir::Files))
                continue;
            const Result<SharedRun> run = EvalRun::open(folder.filePath());
            QCOMPARE(outcome(run), "ok");
            QCOMPARE((*run)->damagedLines(), 0);
            complete += (*run)->isComplete() ? 1 : 0;
        }
        tell("runs", complete);
    }

    void savesUntilKilled()
    {
        Desktop desktop(m_folder, m_project);
        WAIT_UNTIL(desktop.isReady());
        for (qint64 round = qEnvironmentVariableIntValue("TEST_FIRST_ROUND");; ++round) {
            desktop.click("Edit mode");
            desktop.goToFile("notes.txt");
            desktop.get<CodeEditor>("Editor")->setText(compose("%1\n", round).repeated(30'000));
            tell("saving", round);
            Desktop::press(Qt::Key_S, Qt::ControlModifier);
            WAIT_UNTIL(
                readFile(m_project + "/notes.txt").value().startsWith(QByteArray::number(round) + '\n'));
            tell("saved", round);

            desktop.click("Play mode");
            WAIT_UNTIL(desktop.isReady());
            tell("playing", round);
            Desktop::press(Qt::Key_R, Qt::ControlModifier);
            for (int step = 0; step < 10; ++step) {
                WAIT_UNTIL(desktop.isReady());
                Desktop::press(Qt::Key_Up);
            }
            WAIT_FOR_EQUAL(desktop.read("Step"), "10");
            tell("played", round);

            desktop.click("Evaluate mode");
            desktop.fill("Episodes", "300");
            tell("evaluating", round);
            Desktop::press(Qt::Key_F9);
            WAIT_UNTIL(!desktop.find("Cancel"));
            tell("evaluated", round);
        }
    }
};

REGISTER_TEST(KilledTest);

} // namespace es::testing

#include "killedtest.moc"
