#include "tests/support/desktop.h"
#include "tests/support/models.h"
#include "tests/support/projects.h"

#include "widgets/eval/outcometable.h"

#include <QClipboard>
#include <QSignalSpy>

namespace es::testing {

class TasksTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;
    std::optional<Desktop> m_desktop;
    QString m_project;

    static QString call(const char *tool, const Json &arguments)
    {
        return jsonText({{"type", "call_tool"}, {"tool_name", tool}, {"arguments", arguments}});
    }

private slots:
    void initTestCase()
    {
        m_project = NewProject{"quiz", "tasks", m_folder.path()}.create().value();
        m_desktop.emplace(m_folder.path());
        m_desktop->studio.openTarget.host().setPython(TESTS_PYTHON);
        m_desktop->studio.opener.openTrusted(m_project);
        WAIT_UNTIL(m_desktop->isReady());
    }

    void aTaskIsSearchedPlayedAndExplained()
    {
        Desktop &desktop = *m_desktop;
        WAIT_FOR_EQUAL(desktop.column("Tasks").size(), 18);
        desktop.choose("Split", "test · 6");
        desktop.fill("Search tasks", "HARD workers");
        WAIT_FOR_EQUAL(desktop.column("Tasks"), QStringList{"t23"});
        desktop.clickRow("Tasks", 0);
        WAIT_UNTIL(desktop.read("Transcript").startsWith("Task t23 · test") && desktop.isReady());
        VERIFY_CONTAINS(desktop.read("Transcript"), "Eight workers lay a road");

        desktop.step(call("calculate", {{"expression", "8 * 27 / 18"}}));
        desktop.step(call("submit", {{"answer", "12 days"}}));
        VERIFY_CONTAINS(desktop.read("Transcript"),
                        R"(Step 1 calculate(expression="8 * 27 / 18") message 12)");
        QVERIFY(desktop.read("Transcript").endsWith("reward 0.90 · done"));
        QCOMPARE(desktop.column("Reward parts", 1), QStringList({"", "× 0.9", "× 0.1"}));
        QCOMPARE(desktop.column("Reward parts", 2), QStringList({"0.90", "1.00", "0.00"}));

        desktop.clickRow("Reward parts", 2);
        WAIT_UNTIL(desktop.studio.documents.current());
        QCOMPARE(desktop.studio.documents.current()->path(), m_project + "/server/rubrics.py");
        desktop.click("Play mode");
        desktop.click("Reset");
        WAIT_FOR_EQUAL(desktop.read("Step"), "0");
        QVERIFY(desktop.read("Transcript").startsWith("Task t23"));
        QVERIFY2(!desktop.studio.check.command().line().contains("--reset"),
                 "Check is to spread over all tasks");
    }

    void aSplitCanBeChosenWhileAReloadListsTheTasks()
    {
        Desktop &desktop = *m_desktop;
        desktop.fill("Search tasks", "");
        const QObject context;
        connect(&desktop.studio.play, &PlayModel::described, &context, [&] {
            desktop.studio.tasks.setSplit("train");
            desktop.studio.tasks.setSplit("test");
        });
        const QSignalSpy listed(&desktop.studio.tasks, &TaskModel::splitsChanged);
        desktop.studio.openTarget.reload();
        WAIT_UNTIL(!listed.isEmpty() && desktop.column("Tasks").size() == 6 && desktop.isReady());
    }

    void aRunIsSortedByTaskAndRegradedAfterASave()
    {
        Desktop &desktop = *m_desktop;
        desktop.click("Evaluate mode");
        desktop.studio.policy.update(
            {{"policy", "fixed:" + call("submit", {{"answer", "12"}}).toStdString()}});
        desktop.choose("Split of the run", "test · 6 tasks");
        desktop.fill("Rollouts of each", "2");
        desktop.click("Copy as command");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "--rollouts 2 --split test");
        Desktop::press(Qt::Key_F9);
        WAIT_UNTIL(desktop.studio.eval.store().scores().isComplete && !desktop.find("Cancel"));
        QCOMPARE(desktop.read("pass@k"), "17%");
        VERIFY_CONTAINS(desktop.read("Learning signal"), "5 never solved, 1 always solved");
        QCOMPARE(desktop.column("Tasks of the run", 2), QStringList({"○○", "○○", "○○", "○○", "●●", "○○"}));
        QCOMPARE(desktop.column("Episodes of the run", OutcomeTable::Open + 1).mid(7, 2),
                 QStringList({"0.000", "1.000"}));
        desktop.openTab("By field", "Chart");
        QCOMPARE(desktop.column("Scores by field", 3), QStringList({"0%", "0%", "50%"}));

        QVERIFY(replaceInFile(m_project + "/server/rubrics.py", "== [_value(reference)]", "== []"));
        WAIT_UNTIL(desktop.read("Since this run").startsWith("server/rubrics.py changed"));
        WAIT_UNTIL(desktop.studio.openTarget.status() == OpenTarget::Status::Running
                   && !desktop.studio.eval.obstacle());
        desktop.click("Regrade");
        WAIT_UNTIL(desktop.read("Run comparison")
                       .startsWith("Regraded 12 episodes, and 2 changed. 2 went from solved to not solved."));
        QCOMPARE(desktop.column("Episodes of the run", OutcomeTable::Seed).mid(0, 2),
                 QStringList({"t23 #1", "t23 #2"}));
        QCOMPARE(desktop.column("Episodes of the run", OutcomeTable::Remark).first(),
                 "correctness 1.000 → 0.000");
        QCOMPARE(desktop.read("Since this run"), "(hidden)");
        WAIT_FOR_EQUAL(desktop.column("Runs", 2).filter("regrade of 6 tasks × 2").size(), 1);
    }

    void aTasksRolloutsAreSteppedThroughAndBranched()
    {
        Desktop &desktop = *m_desktop;
        desktop.click("Play mode");
        WAIT_UNTIL(desktop.isReady());
        desktop.fill("Search tasks", "HARD workers");
        WAIT_FOR_EQUAL(desktop.column("Tasks", 2), QStringList{"t23 · hard · 0/2 solved"});
        desktop.clickRow("Tasks", 0);
        WAIT_FOR_EQUAL(desktop.read("Rollout on show"), "2 rollouts");
        for (const char *caption : {"Rollout 1 of 2", "Rollout 2 of 2"}) {
            desktop.click("Show the task's next rollout");
            WAIT_FOR_EQUAL(desktop.read("Rollout on show"), caption);
        }
        QVERIFY(!desktop.get("Show the task's next rollout")->isEnabled());
        VERIFY_CONTAINS(desktop.read("Transcript"), R"(submit(answer="12"))");

        QTest::mouseClick(desktop.get<QTextEdit>("Transcript")->viewport(), Qt::LeftButton, {}, {100, 40});
        WAIT_FOR_EQUAL(desktop.read("Step"), "0");
        desktop.click("Branch here");
        WAIT_UNTIL(desktop.studio.play.isOnShow() && desktop.isReady());
        desktop.step(call("calculate", {{"expression", "import os\nprint(1)"}}));
        QVERIFY(desktop.read("Transcript").startsWith("Task t23 · test"));
        QVERIFY(!desktop.read("Transcript").contains("submit"));
        const QTextCursor keyword = desktop.get<QTextEdit>("Transcript")->document()->find("import");
        QCOMPARE(keyword.charFormat().foreground().color(), theme::colors().codeKeyword);

        QVERIFY(!desktop.find("Steps"));
        desktop.click("History");
        QCOMPARE(desktop.column("Steps").size(), 2);

        desktop.fill("Search tasks", "");
        desktop.studio.rollouts.open(0);
        WAIT_FOR_EQUAL(desktop.get<QAbstractItemView>("Tasks")->currentIndex().data().toString(), "t19");
        desktop.click("Branch here");
        WAIT_UNTIL(desktop.studio.play.isOnShow() && desktop.isReady());
        desktop.click("Reset");
        WAIT_UNTIL(desktop.read("Step") == "0" && desktop.isReady());
        QVERIFY(desktop.read("Transcript").startsWith("Task t19 · test"));

        const QString asked = desktop.shown("/observation/message");
        QVERIFY(replaceInFile(m_project + "/tasks.jsonl", R"({"id": "t19")",
                              R"({"id": "new", "split": "test", "question": "New?", "answer": "1"})"
                              "\n"
                              R"({"id": "t19")"));
        WAIT_UNTIL(desktop.column("Tasks").size() == 7 && desktop.isReady());
        desktop.click("Reset");
        WAIT_UNTIL(desktop.studio.play.resetArguments()["index"] == 1 && desktop.isReady());
        QCOMPARE(desktop.shown("/observation/message"), asked);
    }

    void runsAreListedByEnvironmentUnderNamesThatDiffer()
    {
        Desktop &desktop = *m_desktop;
        desktop.click("Evaluate mode");
        desktop.studio.opener.open("number_guessing");
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Evaluate mode");
        desktop.studio.policy.update({{"policy", "random"}});
        qsizetype count = 0;
        for (const char *steps : {"3", "4", "4"}) {
            desktop.fill("Max steps", steps);
            Desktop::press(Qt::Key_F9);
            WAIT_FOR_EQUAL(desktop.column("Runs").size(), count + 1);
            WAIT_UNTIL(!desktop.find("Cancel"));
            ++count;
        }
        WAIT_FOR_EQUAL(
            desktop.column("Runs"),
            QStringList({"random, max steps 4 (2)", "random, max steps 4 (1)", "random, max steps 3"}));
        desktop.get<QCheckBox>("List all runs")->click();
        QCOMPARE(desktop.column("Runs").size(), 5);
    }

    void theTabShowsWhatTheModelWasSent()
    {
        const ScriptedModels models;
        Desktop &desktop = *m_desktop;
        desktop.click("Play mode");
        desktop.studio.policy.update({{"policy", models.address().toStdString()}, {"model", "bisect"}});
        desktop.fill("Seed", "0");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Continue");
        WAIT_UNTIL(desktop.studio.play.lastTurn().done());
        desktop.studio.timeline.setCursor(2);
        desktop.openTab("As sent to the model");
        const QString sent = desktop.read("As sent to the model");
        QVERIFY2(sent.startsWith("The model was sent exactly this, and chose step 2."), qPrintable(sent));
        VERIFY_CONTAINS(
            desktop.read("As sent to the model"),
            R"(assistant It is from 1 to 100, so I try 50. act({"guess":50}) tool {"observation")");
        QCOMPARE(sent.count(" assistant "), 1);

        // A message, and then the function, which is made from the action's schema.
        const SharedEpisode played = desktop.studio.play.episode();
        for (const char *words : {"so I try 50", "The number to try"}) {
            const QString edited = m_folder.filePath(compose("edited %1.jsonl", qstrlen(words)));
            QVERIFY(played->writeCopy(edited) && replaceInFile(edited, words, QByteArray(words) + '0'));
            desktop.studio.opener.openEpisode(edited);
            desktop.studio.timeline.setCursor(2);
            WAIT_UNTIL(
                desktop.read("As sent to the model").startsWith("This is not what the model was sent"));
        }
    }

    void aProjectStartsFromTheUsersFile()
    {
        Desktop &desktop = *m_desktop;
        QVERIFY(writeFile(m_folder.filePath("own.csv"), "Frage;Answer\r\nHauptstadt?;Bern\r\n"));
        Desktop::press(Qt::Key_N, Qt::ControlModifier);
        Desktop::activate(desktop.get("Name")->window());
        Desktop::type("own");
        desktop.fill("Create in", m_folder.path());
        desktop.fill("Your tasks", m_folder.filePath("own.csv"));
        WAIT_UNTIL(desktop.read("New project problem").startsWith("No field of the file is named like"));
        desktop.fill("Question field", "frage");
        WAIT_UNTIL(desktop.read("Tasks found").contains("1 task in train"));
        desktop.click("Create");
        Desktop::activate(&desktop.window);
        VERIFY_CONTAINS(readText(m_folder.filePath("own/tasks.jsonl")).value(),
                        R"("question":"Hauptstadt?","answer":"Bern")");
    }

    void aDatasetOfReasoningGymIsPlayed()
    {
        Desktop &desktop = *m_desktop;
        desktop.studio.opener.open("reasoning-gym:gcd");
        desktop.click("Play mode");
        WAIT_UNTIL(desktop.isReady() && desktop.studio.openTarget.title() == "gcd");
        desktop.fill("Search tasks", "");
        desktop.choose("Split", "test · 100");
        WAIT_FOR_EQUAL(desktop.column("Tasks").size(), 100);
        desktop.clickRow("Tasks", 3);
        desktop.openTab("Transcript");
        WAIT_UNTIL(desktop.read("Transcript").startsWith("Task 3 · test") && desktop.isReady());
        desktop.step(jsonText({{"answer", desktop.studio.tasks.taskAt(3).task["answer"]}}));
        QCOMPARE(desktop.read("Reward"), "1.00");
        QVERIFY(!desktop.studio.openTarget.project());

        desktop.studio.policy.update({{"policy", R"(fixed:{"answer": "1"})"}});
        desktop.studio.eval.start({{"split", "test"}, {"episodes", 2}});
        WAIT_UNTIL(desktop.studio.eval.store().scores().episodes == 2 && !desktop.studio.eval.isBusy());
        const RunHeader &header = desktop.studio.eval.store().shown()->header();
        QCOMPARE(header.inputs.keys().filter("adapters"), QStringList());
    }

    void cleanupTestCase() { m_desktop.reset(); }
};

REGISTER_TEST(TasksTest);

} // namespace es::testing

#include "taskstest.moc"
