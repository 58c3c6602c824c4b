#include "tests/support/desktop.h"
#include "tests/support/models.h"

#include "widgets/inspect/inspectpage.h"

#include <QClipboard>

namespace es::testing {

class InspectTest : public QObject
{
    Q_OBJECT

    /// The window, at this page.
    struct Bench : Desktop
    {
        Bench(const QString &folder, const QString &target) : Desktop(folder, target)
        {
            click("Evaluate mode");
            openTab("Inspect AI", "Harness");
        }

        InspectPage &page = *window.findChild<InspectPage *>();
    };

    std::optional<QTemporaryDir> m_folder;
    std::optional<ScriptedModels> m_models;

    void chooseModel(const Bench &bench, const QString &name) const
    {
        bench.fill("Inspect model", "openai-api/local/" + name);
        bench.fill("Inspect model address", m_models->address());
    }

private slots:
    void initTestCase()
    {
        qputenv("ENVSTUDIO_INSPECT_PYTHON", TESTS_PYTHON);
        qputenv("NO_PROXY", "127.0.0.1");
        m_models.emplace();
    }

    void cleanupTestCase() { m_models.reset(); }

    void init() { m_folder.emplace(); }

    void aRunShowsItsScoresAndTranscriptsAndCanBeOpenedAgain()
    {
        const QString rows = m_folder->filePath("rows.csv");
        QVERIFY(writeFile(rows,
                          "input,target\nRepeat: one,one\nRepeat: <b>two</b>,2\nRepeat: 3,3\nRepeat: 4,4\n"));
        {
            Bench bench(m_folder->path(), "echo");
            bench.click("Run Inspect");
            WAIT_UNTIL(bench.read("Inspect status").contains("needs a model"));
            chooseModel(bench, "echo");
            bench.fill("Dataset", rows);
            bench.fill("More parameters", "temperature=0.5");
            bench.click("Copy as command");
            VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "--temperature 0.5 --dataset " + rows);
            bench.click("Run Inspect");
            VERIFY_CONTAINS(bench.reply("Start the run"), "1 episode for each row, of up to 1 step");
            QVERIFY(bench.page.isBusy());
            WAIT_UNTIL(!bench.page.isBusy());
            QCOMPARE(bench.read("Inspect status"), "(hidden)");
            WAIT_FOR_EQUAL(bench.read("Score accuracy"), "0.75");
            QCOMPARE(bench.column("Samples", 2), (QStringList{"correct", "incorrect", "correct", "correct"}));
            VERIFY_CONTAINS(bench.read("Sample scores"), "Target: 2\nAnswer: <b>two</b>");
            VERIFY_CONTAINS(bench.read("Sample transcript"), "assistant <b>two</b>");
            bench.clickRow("Samples", 0);
            VERIFY_CONTAINS(bench.read("Sample transcript"), "assistant one");
        }

        Bench bench(m_folder->path(), "echo");
        QCOMPARE(bench.read("Dataset"), rows);
        bench.openTab("Earlier logs", "Inspect results");
        WAIT_FOR_EQUAL(bench.column("Earlier logs", 3), QStringList{"accuracy 0.75"});
        bench.clickRow("Earlier logs", 0);
        Desktop::press(Qt::Key_Return);
        WAIT_FOR_EQUAL(bench.read("Score accuracy"), "0.75");

        bench.click("Open log…");
        bench.chooseFile(rows);
        WAIT_UNTIL(bench.read("Inspect status").contains("JSON"));
        QCOMPARE(bench.read("Score accuracy"), "(hidden)");
    }

    void aWrittenTaskIsEditedRunAndCancelled()
    {
        Bench bench(m_folder->path(), "number_guessing");
        const QString task = m_folder->filePath("mine.py");
        bench.fill("Inspect samples", "2");
        bench.click("Edit the task…");
        bench.chooseFile(task);
        WAIT_UNTIL(bench.read("Position").startsWith("Line 1,"));
        bench.click("Evaluate mode");
        QCOMPARE(bench.read("Task"), task + "@play");
        QVERIFY(writeFile(task, readFile(task).value().replace("EPISODES = 2", "EPISODES = 3")));

        chooseModel(bench, "hang");
        bench.click("Run Inspect");
        bench.reply("Start the run");
        WAIT_UNTIL(bench.read("Inspect status").contains("0 of 3 samples done"));
        bench.click("Cancel");
        WAIT_UNTIL(!bench.page.isBusy());
        VERIFY_CONTAINS(bench.read("Inspect status"), "Cancelled");
    }
};

REGISTER_TEST(InspectTest);

} // namespace es::testing

#include "inspecttest.moc"
