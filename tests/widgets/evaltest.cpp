#include "tests/support/desktop.h"
#include "tests/support/evaluating.h"
#include "tests/support/projects.h"
#include "tests/support/standin.h"
#include "tests/support/zoo.h"

#include "widgets/eval/outcometable.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QHeaderView>
#include <QLockFile>

namespace es::testing {

class EvalTest : public QObject
{
    Q_OBJECT

    static constexpr const char *table = "Episodes of the run";

    std::optional<QTemporaryDir> m_folder;

    static void clickCell(const Desktop &desktop, int row, int column)
    {
        auto *view = desktop.get<QTableView>(table);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                          view->visualRect(view->model()->index(row, column)).center());
    }

private slots:
    void init() { m_folder.emplace(); }

    void episodesThatALevelsLimitEndedAreCounted()
    {
        const QString level = m_folder->filePath("far.yaml");
        QVERIFY(writeFile(level, "map: S...G\nmax_steps: 3\n"));
        {
            Desktop desktop(m_folder->path(), level);
            evaluate(desktop, "Random", 2);
            QCOMPARE(desktop.read("Length in detail"), "0 cut off at 1000\n2 truncated");
        }
        const Desktop later(m_folder->path(), level);
        later.click("Evaluate mode");
        WAIT_FOR_EQUAL(later.column(table, OutcomeTable::End), QStringList(2, "  Truncated"));
    }

    void anotherTargetTakesOverNeitherTheRunNorAPolicyForLevels()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        evaluate(desktop, "Optimal", 2);
        QCOMPARE(desktop.read("Success"), "100%");
        desktop.studio.opener.open("number_guessing");
        desktop.click("Evaluate mode");
        WAIT_FOR_EQUAL(desktop.read("Success"), "(hidden)");
        QCOMPARE(desktop.read("Kind of policy"), "Random");
    }

    void theReasonNotToStartGoesWithItsCause()
    {
        Desktop desktop(m_folder->path());
        desktop.studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop.studio.opener.open(writeCounterProject(m_folder->filePath("counter")));
        Desktop::press(Qt::Key_F6);
        Desktop::press(Qt::Key_F9);
        VERIFY_CONTAINS(desktop.read("Run status"), "not trusted");
        desktop.studio.openTarget.setTrusted(true);
        WAIT_FOR_EQUAL(desktop.read("Run status"), "(hidden)");
    }

    void aRunIsScoredSortedAndOneClickFromPlay()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        desktop.click("Evaluate mode");
        desktop.fill("Max steps", "45");
        evaluate(desktop, "Random", 3);
        const QAbstractItemModelTester tester(desktop.get<QTableView>(table)->model());
        QCOMPARE(desktop.column(table, OutcomeTable::Return), (QStringList{"-4.500", "-0.300", "-3.000"}));
        QCOMPARE(desktop.read("Mean return"), "-2.600");
        QCOMPARE(desktop.read("Success"), "67%");
        QCOMPARE(desktop.read("Length in detail"), "1 cut off at 45");
        QCOMPARE(desktop.read("Histogram"), "3 returns from -4.500 to -0.300");
        desktop.openTab("Heat map", "Chart");
        QCOMPARE(desktop.read("Heat map"), "22 of 25 cells visited");
        desktop.click("Copy as command");
        QCOMPARE(QGuiApplication::clipboard()->text(),
                 "envctl eval grid_world --policy random --episodes 3 --max-steps 45");

        QHeaderView *header = desktop.get<QTableView>(table)->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(OutcomeTable::Steps) + 20, 8});
        QCOMPARE(desktop.column(table, OutcomeTable::Seed), (QStringList{"1", "2", "0"}));
        clickCell(desktop, 0, OutcomeTable::Open);
        WAIT_FOR_EQUAL(desktop.read("On show"), "random, seed 1\nPlayed on grid_world");
        QCOMPARE(desktop.shown("/state/step_count"), "14");

        desktop.click("Evaluate mode");
        desktop.click("Set what counts as a success");
        Desktop::activate(desktop.get("Threshold")->window());
        desktop.choose("Success by", "Its return");
        desktop.answer("Threshold", "-1");
        QCOMPARE(desktop.read("Success"), "33%");
    }

    void aNameThatCannotBeSavedIsNotShown()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        evaluate(desktop, "Random", 3);
        const QString title = desktop.read("Run title");
        QLockFile lock(
            EvalRun::lockPath(RunHeader::foldersIn(desktop.studio.user.dataFolder + "/runs").value(0)));
        QVERIFY(lock.tryLock(5000));
        Desktop::press(Qt::Key_F2);
        Desktop::activate(desktop.get("Run name")->window());
        desktop.fill("Run name", "other");
        Desktop::press(Qt::Key_Return);
        VERIFY_CONTAINS(desktop.read("Name problem"), "still being played");
        QCOMPARE(desktop.read("Run title"), title);
    }

    void runsAreKeptComparedAndBroughtBack()
    {
        {
            Desktop desktop(m_folder->path(), "grid_world");
            evaluate(desktop, "Random", 3);
            Desktop::press(Qt::Key_F2);
            desktop.answer("Run name", "<b>before</b>");
        }
        Desktop desktop(m_folder->path(), "grid_world");
        desktop.click("Evaluate mode");
        WAIT_FOR_EQUAL(desktop.read("Run title"), "<B>BEFORE</B> ON GRID_WORLD");
        desktop.fill("Max steps", "9");
        evaluate(desktop, "Optimal", 3);
        QCOMPARE(desktop.read("Mean return"), "0.300");
        desktop.click("Compare");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.read("Run comparison")
                       .startsWith("No clear difference: the mean return changed by 2.667"));
        VERIFY_CONTAINS(desktop.read("Histogram"), "of <b>before</b> (before) and optimal");
        VERIFY_CONTAINS(desktop.read("Run cautions"), "max_steps was 1000, and is 9");
        QCOMPARE(desktop.column(table, OutcomeTable::Change), (QStringList{"+4.100", "+3.300", "+0.600"}));
        desktop.clickRow(table, 0);
        desktop.click("Side by side");
        WAIT_UNTIL(desktop.find("Comparison"));
        QMap<int, QString> fromLeft;
        for (const QLabel *label : desktop.window.findChildren<QLabel *>()) {
            if (label->isVisible() && label->text().endsWith(", seed 0"))
                fromLeft.insert(label->mapToGlobal(QPoint()).x(), label->text());
        }
        QCOMPARE(fromLeft.values(), (QStringList{"<b>before</b>, seed 0", "optimal, seed 0"}));

        desktop.click("Evaluate mode");
        desktop.pick("Run", {"Delete the run"});
        WAIT_FOR_EQUAL(desktop.column("Runs").size(), 1);
        Desktop::press(Qt::Key_Z, Qt::ControlModifier);
        WAIT_FOR_EQUAL(desktop.column("Runs", 1), (QStringList{"0.300", "-2.367"}));
    }

    void aRunIsCancelledAndResumed()
    {
        const QString gate = m_folder->filePath("gate");
        Desktop desktop(m_folder->path(), "number_guessing");
        desktop.click("Evaluate mode");
        desktop.choose("Kind of policy", "Program");
        desktop.fill(
            "Policy",
            compose(
                R"(while read l; do case $l in *'"seed":2'*) until [ -e %1 ]; do sleep .01; done;; esac; echo '{"guess":1}'; done)",
                gate));
        desktop.fill("Episodes", "4");
        Desktop::press(Qt::Key_F9);
        WAIT_UNTIL(desktop.read("Run status").startsWith("2 of 4 episodes, 14 steps in "));
        WAIT_FOR_EQUAL(desktop.column("Runs", 1), QStringList{"running"});
        desktop.click("Cancel");
        WAIT_FOR_EQUAL(desktop.read("Run status"), "This run has 2 of its 4 episodes.");
        WAIT_FOR_EQUAL(desktop.column("Runs", 1), QStringList{"unfinished"});
        QVERIFY(writeFile(gate, {}));
        desktop.click("Resume");
        WAIT_FOR_EQUAL(desktop.read("Run status"), "(hidden)");
        QCOMPARE(desktop.column(table, OutcomeTable::Seed), (QStringList{"0", "1", "2", "3"}));
    }

    void aRunWithErrorsIsMarkedInTheList()
    {
        Desktop desktop(m_folder->path(), "number_guessing");
        evaluate(desktop, "Random", 2);
        desktop.choose("Kind of policy", "Program");
        desktop.fill("Policy", "while read l; do case $l in *seed?:1*) exit 1;; esac; echo null; done");
        evaluate(desktop, "Program", 2);
        WAIT_FOR_EQUAL(desktop.column("Runs", 1).value(0), "0.000, 1 error");
        desktop.clickRow(table, 1);
        QCOMPARE(desktop.column(table, OutcomeTable::Return).value(1), "0.000");
        VERIFY_CONTAINS(desktop.read("Run detail"), "Failed after 0 steps");

        desktop.click("Compare");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.find("Run comparison"));
        QVERIFY(desktop.column(table, OutcomeTable::Change).value(0) != "–");
        QCOMPARE(desktop.column(table, OutcomeTable::Change).value(1), "–");
    }

    void theTaskComesFromPlayAndKeepsInStepWithTheReset()
    {
        const QString list = "Task of the run";
        const QString reset = "Reset arguments of the run";
        Desktop desktop(m_folder->path(), "openapp");
        WAIT_UNTIL(desktop.isReady());
        QTest::keyClicks(desktop.get<QComboBox>("Task"), "add_t");
        WAIT_UNTIL(desktop.isReady() && desktop.read("Goal").endsWith("to the to-do list."));
        desktop.click("Evaluate mode");
        WAIT_FOR_EQUAL(desktop.read(list), "add_todo");
        QCOMPARE(desktop.read(reset), jsonText(Json{{"task_name", "add_todo"}}));
        QCOMPARE(desktop.read("Task advice"), "(hidden)");

        desktop.fill(reset, jsonText(Json{{"screenshot", true}}));
        QCOMPARE(desktop.read(list), "None: choose one…");
        VERIFY_CONTAINS(desktop.read("Task advice"), "no goal");
        desktop.choose(list, "add_todo");
        QCOMPARE(desktop.read(reset), jsonText(Json{{"screenshot", true}, {"task_name", "add_todo"}}));

        desktop.studio.opener.open("grid_world");
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Evaluate mode");
        QCOMPARE(desktop.read(list), "(hidden)");
        QCOMPARE(desktop.read(reset), "");
    }

    void aRecordingBeginsWithItsOwnSeedAndReset()
    {
        Desktop desktop(m_folder->path(), "number_guessing");
        WAIT_UNTIL(desktop.isReady());
        PlayModel &play = desktop.studio.play;
        play.reset(9, Json{{"max_guesses", 99}});
        WAIT_UNTIL(desktop.isReady());
        play.step(Json{{"guess", 50}});
        WAIT_UNTIL(desktop.isReady() && QFileInfo::exists(play.episode()->path()));
        const QString path = m_folder->filePath("played.jsonl");
        QVERIFY(QFile::copy(play.episode()->path(), path));

        desktop.click("Evaluate mode");
        desktop.choose("Kind of policy", "Recording");
        desktop.fill("Policy", path);
        WAIT_FOR_EQUAL(desktop.get<QLineEdit>("First seed")->placeholderText(), "9");
        evaluate(desktop, "Recording", 1);
        QCOMPARE(desktop.column(table, OutcomeTable::Seed), QStringList{"9"});
        VERIFY_CONTAINS(desktop.read("Run detail"), "max_guesses");
        desktop.click("Copy as command");
        QVERIFY(QGuiApplication::clipboard()->text().endsWith(" --episodes 1"));

        desktop.fill("First seed", "0");
        desktop.fill("Reset arguments of the run", "{}");
        desktop.click("Copy as command");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), " --seed 0 --reset ");
    }

    void whatIsOfferedFitsWhatThereIs()
    {
        Desktop desktop(m_folder->path());
        const auto says = [&](const QString &words) {
            return std::ranges::any_of(desktop.window.findChildren<QLabel *>(), [&](const QLabel *label) {
                return label->isVisible() && label->text().contains(words);
            });
        };
        const auto offersSorting = [&] {
            return std::ranges::any_of(desktop.window.findChildren<QAction *>(), [](const QAction *action) {
                return action->isEnabled() && action->text().startsWith("Sort the run");
            });
        };
        desktop.click("Evaluate mode");
        QVERIFY(says("Nothing is open") && !says("press F9") && desktop.find("Runs"));
        desktop.studio.opener.open("grid_world");
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Evaluate mode");
        QVERIFY(says("press F9") && !offersSorting());
        evaluate(desktop, "Random", 1);
        QVERIFY(offersSorting());

        desktop.choose("Kind of policy", "OpenAI model");
        QCOMPARE(desktop.read("Policy advice"), "The model is called at 127.0.0.1:9, with no key.");
        desktop.choose("Kind of policy", "Recording");
        desktop.click("Play mode");
        QCOMPARE(desktop.get<QPushButton>("Choose the policy")->text(), "Policy: Recording ▾");
    }

    void problemsShowWhereTheRunWouldBe()
    {
        Desktop desktop(m_folder->path());
        desktop.studio.opener.open(writeCounterProject(m_folder->filePath("counter")));
        evaluate(desktop, "Random", 1);
        VERIFY_CONTAINS(desktop.read("Run status"), "not trusted");
        desktop.studio.opener.open("echo");
        evaluate(desktop, "Optimal", 1);
        VERIFY_CONTAINS(desktop.read("Run status"), "needs a grid level");
        evaluate(desktop, "Random", 0);
        VERIFY_CONTAINS(desktop.read("Run status"), "a whole number from 1");
        QVERIFY(desktop.column("Runs").isEmpty());
    }

    void playGivesUpItsSessionToARunThatNeedsIt()
    {
        Desktop desktop(m_folder->path(), zoo("dice_single"));
        WAIT_UNTIL(desktop.isReady());
        evaluate(desktop, "Random", 4);
        QCOMPARE(desktop.read("Errors in detail"), "0 of 4");
        QCOMPARE(desktop.studio.play.status(), PlayModel::Status::Lost);
    }

    void withNoSoundRuleThereIsNoRateButAnOfferToSetOne()
    {
        const QString project = writeCounterProject(m_folder->filePath("graded"));
        QVERIFY(replaceInFile(project + "/app.py", "'done': False", "'done': True"));
        QVERIFY(writeFile(project + "/rules.py", "def reward(total):\n    return 0.98\n"));
        Desktop desktop(m_folder->path());
        desktop.studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop.studio.opener.openTrusted(project);
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Evaluate mode");
        desktop.choose("Kind of policy", "Fixed action");
        desktop.fill("Policy", "{}");
        evaluate(desktop, "Fixed action", 3);
        WAIT_FOR_EQUAL(desktop.read("Mean return in detail"), "no interval\n1 distinct of 3");
        QCOMPARE(desktop.read("Success in detail"), "not known");
        desktop.click("Set what counts as a success");
        Desktop::activate(desktop.get("Threshold")->window());
        desktop.answer("Threshold", "0.95");
        QCOMPARE(desktop.read("Success"), "100%");
    }

    void aRunIsExportedAndPushed()
    {
        StandIn hub;
        qputenv("HF_TOKEN", hub.token().toUtf8());
        const auto restore = qScopeGuard([] { qunsetenv("HF_TOKEN"); });
        Desktop desktop(m_folder->path(), "grid_world");
        desktop.click("Evaluate mode");
        desktop.fill("Max steps", "45");
        evaluate(desktop, "Random", 3);
        desktop.pick("Export", {"Export the run as CSV"});
        desktop.chooseFile(m_folder->filePath("run.csv"));
        WAIT_UNTIL(readFile(m_folder->filePath("run.csv"))
                       .value_or(QByteArray())
                       .contains("\r\n1,1,done,-0.3,1,14,true,"));

        desktop.pick("Export", {"Export the run as rollouts"});
        Desktop::activate(desktop.get("Dataset")->window());
        desktop.fill("Rollout folder", m_folder->filePath("rollouts"));
        desktop.fill("Dataset", "walks");
        desktop.click("Write the files");
        WAIT_UNTIL(!desktop.find("Dataset"));
        QCOMPARE(
            hub.ask(
                "[(d.private, len(d.files['results.jsonl'].splitlines())) for d in hub.datasets.values()]"),
            "[[true,2]]");
    }
};

REGISTER_TEST(EvalTest);

} // namespace es::testing

#include "evaltest.moc"
