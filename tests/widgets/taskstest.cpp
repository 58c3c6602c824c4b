#include "tests/support/desktop.h"
#include "tests/support/projects.h"

#include "widgets/eval/outcometable.h"

#include <QClipboard>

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
                        R"(Step 1 calculate(expression="8 * 27 / 18") result message 12)");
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

        QVERIFY(replaceInFile(m_project + "/server/rubrics.py", "len(numbers) == 1", "len(numbers) == 2"));
        WAIT_UNTIL(desktop.read("Since this run").startsWith("server/rubrics.py changed"));
        WAIT_UNTIL(desktop.studio.openTarget.status() == OpenTarget::Status::Running
                   && !desktop.studio.eval.obstacle());
        desktop.click("Regrade");
        WAIT_UNTIL(desktop.read("Run comparison")
                       .startsWith("Regraded 12 episodes, and 2 changed. 2 went from solved to not solved."));
        QCOMPARE(desktop.column("Episodes of the run", OutcomeTable::Seed).mid(0, 2),
                 QStringList({"t23 #0", "t23 #1"}));
        QCOMPARE(desktop.column("Episodes of the run", OutcomeTable::Remark).first(),
                 "correctness 1.000 → 0.000");
        QCOMPARE(desktop.read("Since this run"), "(hidden)");
    }

    void cleanupTestCase() { m_desktop.reset(); }
};

REGISTER_TEST(TasksTest);

} // namespace es::testing

#include "taskstest.moc"
