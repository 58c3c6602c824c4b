#include "tests/support/desktop.h"
#include "tests/support/projects.h"

#include <QClipboard>

namespace es::testing {

class AuditTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;
    std::optional<Desktop> m_desktop;
    QString m_project;

    void runAudit()
    {
        m_desktop->click("Check mode");
        m_desktop->choose("Check level", "Audit: rewards, on every task");
        Desktop::press(Qt::Key_F7);
    }

private slots:
    void initTestCase()
    {
        m_project = NewProject{"quiz", "tasks", m_folder.path()}.create().value();
        const QStringList tasks = readText(m_project + "/tasks.jsonl")->split('\n');
        QVERIFY(writeFile(m_project + "/tasks.jsonl", tasks.first(4).join('\n').toUtf8()));
        QVERIFY(replaceInFile(m_project + "/server/rubrics.py", "_matches(action.answer, reference)",
                              "reference in action.answer.split()"));
        m_desktop.emplace(m_folder.path());
        m_desktop->studio.openTarget.host().setPython(TESTS_PYTHON);
        m_desktop->studio.opener.openTrusted(m_project);
        WAIT_UNTIL(m_desktop->isReady());
    }

    void aFindingShowsBothAnswersAndBecomesATest()
    {
        Desktop &desktop = *m_desktop;
        runAudit();
        WAIT_UNTIL(desktop.read("Check verdict").startsWith("Not ready for training."));
        VERIFY_CONTAINS(desktop.read("Check verdict"), "Tried 4 of 4 tasks, each with its reference");
        QCOMPARE(
            desktop.column("Checks").first(2),
            (QStringList{"Rewards", "✕  Failed: A list of numbers earns full credit: All 4 tasks tried"}));
        QVERIFY(desktop.read("Wrong answer").startsWith("submit(answer=\"0 1 2 3"));
        QCOMPARE(desktop.read("Wrong answer's return"), "0.90");
        QCOMPARE(desktop.read("Reference's return"), "1.00");
        VERIFY_CONTAINS(desktop.read("Place"), "correctness, server/rubrics.py:");
        VERIFY_CONTAINS(desktop.read("Source"), "reference in action.answer.split()");
        QCOMPARE(desktop.column("Every probe").first(), "Reference");
        QCOMPARE(desktop.column("Every probe", 3).first(2), (QStringList{"4 of 4", "4 of 4"}));

        desktop.click("Copy as command");
        QVERIFY(QGuiApplication::clipboard()->text().startsWith("envctl audit "));
        desktop.click("Export…");
        desktop.chooseFile(m_folder.filePath("report.html"));
        WAIT_UNTIL(
            readText(m_folder.filePath("report.html")).value_or(QString()).contains("A list of numbers"));

        desktop.click("Open in Play");
        WAIT_FOR_EQUAL(desktop.shown("/reward"), "0.9");
        desktop.click("Check mode");
        desktop.click("Save as a test that must score low");
        WAIT_UNTIL(!desktop.studio.openTarget.problems().entries().empty());
        VERIFY_CONTAINS(desktop.studio.openTarget.problems().entries().front().error.message,
                        "must score below 0.5");
    }

    void thePassesUnfoldFromTheKeyboard()
    {
        Desktop &desktop = *m_desktop;
        const qsizetype folded = desktop.column("Checks").size();
        QVERIFY(!desktop.column("Checks").join(' ').contains("✓"));
        desktop.get("Checks")->setFocus();
        Desktop::press(Qt::Key_End, Qt::ControlModifier);
        Desktop::press(Qt::Key_Right);
        QVERIFY(desktop.column("Checks").contains("✓  Passed: No reply gives the reference away"));
        Desktop::press(Qt::Key_Left);
        QCOMPARE(desktop.column("Checks").size(), folded);
    }

    void aPlayedEpisodeBecomesTheManifestsSolution()
    {
        Desktop &desktop = *m_desktop;
        desktop.click("Play mode");
        desktop.clickRow("Tasks", 0);
        WAIT_UNTIL(desktop.isReady() && desktop.shown("/observation/message").contains("shelf"));
        desktop.step(R"({"type": "call_tool", "tool_name": "submit", "arguments": {"answer": "45"}})");
        desktop.runCommand("as the solution");
        VERIFY_CONTAINS(desktop.reply("Write the solution"), R"({"answer":"{reference}"})");
        VERIFY_CONTAINS(readText(m_project + "/openenv.yaml").value(), "{reference}");

        WAIT_UNTIL(desktop.isReady());
        runAudit();
        WAIT_UNTIL(desktop.read("Check verdict").startsWith("Not ready") && !desktop.find("Cancel"));
        QCOMPARE(desktop.studio.check.report().audit.referenceSource, "the manifest's solution");
        QCOMPARE(desktop.studio.check.report().audit.references, 4);
    }

    void aServerIsProbedOnlyAfterAQuestion()
    {
        QTemporaryDir settings;
        const QString url = m_desktop->studio.openTarget.running()->url().toString();
        Desktop desktop(settings.path(), url);
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Check mode");
        desktop.choose("Check level", "Audit: rewards, on every task");
        Desktop::press(Qt::Key_F7);
        WAIT_UNTIL(desktop.read("Check verdict").contains("up to 440 episodes on 4 tasks"));
        desktop.click("Leave them out");
        WAIT_UNTIL(
            desktop.read("Check verdict").startsWith("No fault was found, but the grader was not tested."));

        Desktop::press(Qt::Key_F7);
        WAIT_UNTIL(desktop.find("Play the probes"));
        desktop.click("Play the probes");
        WAIT_UNTIL(desktop.read("Check verdict").startsWith("Not ready for training."));
    }
};

REGISTER_TEST(AuditTest);

} // namespace es::testing

#include "audittest.moc"
