#include "tests/support/desktop.h"
#include "tests/support/projects.h"
#include "tests/support/standin.h"

#include "widgets/editor/codeeditor.h"

namespace es::testing {

class CheckTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    QString newMaze(Desktop &desktop) const
    {
        desktop.createProject("maze", m_folder->path());
        return m_folder->filePath("maze");
    }

    static void runChecks(const Desktop &desktop)
    {
        Desktop::press(Qt::Key_F7);
        QVERIFY(desktop.find("Cancel"));
        WAIT_UNTIL(!desktop.find("Cancel"));
    }

private slots:
    void init() { m_folder.emplace(); }

    void aFindingLeadsToItsEpisodeItsLineAndATest()
    {
        Desktop desktop(m_folder->path());
        const QString project = newMaze(desktop);
        QVERIFY(replaceInFile(project + "/level.yaml", "bump: -0.1", "bump: -7"));
        WAIT_UNTIL(desktop.isReady());
        runChecks(desktop);
        VERIFY_CONTAINS(desktop.read("Check verdict"), "1 failed");
        QCOMPARE(desktop.read("Cause"), "The reward of step 1 is -7, outside the declared range of -1 to 1.");
        QCOMPARE(desktop.read("Evidence").count('\n'), 1);

        desktop.click("Open in Play");
        WAIT_FOR_EQUAL(desktop.shown("/reward"), "-7.0");
        VERIFY_CONTAINS(desktop.read("On show"), "outside the declared range");
        desktop.click("Check mode");
        desktop.click("Go to the line");
        WAIT_UNTIL(desktop.read("Position").startsWith("Line 14,"));
        desktop.click("Check mode");
        desktop.click("Save as test");
        QVERIFY(QFile::exists(project + "/tests/episodes/reward well formed.jsonl"));
        WAIT_UNTIL(!desktop.studio.openTarget.problems().entries().empty());

        QVERIFY(replaceInFile(project + "/level.yaml", "bump: -7", "bump: -0.2"));
        WAIT_UNTIL(desktop.read("Check verdict").contains("changed since"));
        runChecks(desktop);
        QVERIFY(!desktop.read("Check verdict").contains("failed"));
    }

    void aSaveInOurOwnEditorOutdatesWhatWasPlayed()
    {
        Desktop desktop(m_folder->path());
        QVERIFY(replaceInFile(newMaze(desktop) + "/level.yaml", "bump: -0.1", "bump: -7"));
        WAIT_UNTIL(desktop.isReady());
        runChecks(desktop);
        QCOMPARE(desktop.read("Findings"), "Check: 1 failed");
        const auto save = [&](const QString &before, const QString &after) {
            desktop.click("Edit mode");
            auto *editor = desktop.window.findChild<CodeEditor *>();
            WAIT_UNTIL(editor->text().contains(before));
            editor->replaceText(editor->text().replace(before, after));
            Desktop::press(Qt::Key_S, Qt::ControlModifier);
        };

        save("bump: -7", "bump: -0.1");
        QCOMPARE(desktop.read("Findings"), "Check, before a save: 1 failed");
        WAIT_UNTIL(desktop.column("Problems", 1).join('\n').contains("Check, before a save: "));
        desktop.click("Check mode");
        VERIFY_CONTAINS(desktop.read("Check verdict"), "changed since");
        save("#G", "##");
        WAIT_UNTIL(desktop.column("Problems", 1).contains("Check: The level has no goal."));
        QCOMPARE(desktop.read("Findings"), "Check, before a save: 1 failed");
    }

    void theStaticLevelFollowsEachSaveAndOffersAFix()
    {
        Desktop desktop(m_folder->path());
        const QString project = newMaze(desktop);
        desktop.click("Check mode");
        WAIT_UNTIL(desktop.read("Check verdict").startsWith("8 passed\nOnly the files have been checked"));
        const QByteArray readme = readFile(project + "/README.md").value();
        desktop.click("Play mode");
        QVERIFY(replaceInFile(project + "/README.md", "app_port: 8000", "app_port: 7860"));
        WAIT_FOR_EQUAL(desktop.read("Findings"), "Check: 1 failed");

        desktop.click("Check mode");
        QCOMPARE(desktop.read("Place"), "README.md:4");
        VERIFY_CONTAINS(desktop.read("Evidence"), "- app_port: 7860\n+ app_port: 8000");
        desktop.click("Apply the fix");
        WAIT_FOR_EQUAL(desktop.read("Findings"), "(hidden)");
        QCOMPARE(readFile(project + "/README.md").value(), readme);

        QVERIFY(replaceInFile(project + "/level.yaml", "#G", "##"));
        WAIT_FOR_EQUAL(desktop.read("Cause"), "The level has no goal.");
    }

    void untrustedCodeIsOnlyRead()
    {
        const QString project = writeCounterProject(m_folder->filePath("counter"));
        const QString mark = m_folder->filePath("ran");
        QVERIFY(writeFile(project + "/rules.py",
                          "open('" + mark.toUtf8() + "', 'w')\ndef reward(total):\n    return total\n"));
        Desktop desktop(m_folder->path());
        desktop.studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop.studio.opener.open(project);
        runChecks(desktop);
        VERIFY_CONTAINS(desktop.read("Check verdict"), "until you trust");
        VERIFY_CONTAINS(desktop.column("Checks").join('\n'), "checks: The project is not trusted yet.");
        QVERIFY(!QFile::exists(mark));

        desktop.click("Trust the project");
        runChecks(desktop);
        QVERIFY(desktop.column("Checks").join('\n').contains("The environment is a plain HTTP server"));
    }

    void cancellingEndsAStepThatHangs()
    {
        const QString project = writeCounterProject(m_folder->filePath("counter"));
        QVERIFY(writeFile(project + "/openenv.yaml", "name: counter\nenvstudio: {checks: {timeout: 0}}\n"));
        // Only a file that exists is linked from above a private copy.
        QVERIFY(writeFile(m_folder->filePath("stepped"), ""));
        QVERIFY(writeFile(project + "/rules.py",
                          "import threading\ndef reward(total):\n"
                          "    open('../stepped', 'w').write('yes')\n    threading.Event().wait()\n"));
        Desktop desktop(m_folder->path());
        desktop.studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop.studio.opener.openTrusted(project);
        Desktop::press(Qt::Key_F7);
        WAIT_FOR_EQUAL(readText(m_folder->filePath("stepped")).value(), "yes");
        desktop.click("Cancel");
        WAIT_UNTIL(desktop.read("Check verdict").startsWith("Cancelled"));
        QVERIFY(!desktop.column("Checks").join(' ').contains("Waiting"));
        QVERIFY(desktop.isReady());

        Desktop::press(Qt::Key_F7);
        QVERIFY(!desktop.window.close());
        const auto *stop = desktop.get<QPushButton>("Stop and quit");
        QVERIFY(!stop->isDefault());
        QCOMPARE(stop->window()->focusWidget()->accessibleName(), "Cancel");
        desktop.click("Stop and quit");
        WAIT_UNTIL(!desktop.window.isVisible());
    }

    void shipAsksBeforeItGoesOnAfterAFailure()
    {
        StandIn hub;
        const QByteArray path = qgetenv("PATH");
        qputenv("PATH", m_folder->path().toUtf8());
        qputenv("HF_TOKEN", hub.token().toUtf8());
        const auto restore = qScopeGuard([&] {
            qputenv("PATH", path);
            qunsetenv("HF_TOKEN");
        });
        Desktop desktop(m_folder->path());
        QVERIFY(replaceInFile(newMaze(desktop) + "/level.yaml", "bump: -0.1", "bump: -7"));
        desktop.click("Ship mode");
        desktop.click("Ship to the Space");
        WAIT_UNTIL(desktop.read("Ship outcome").startsWith("1 check failed. The reward of step 1 is -7"));
        QCOMPARE(hub.ask("len(hub.spaces)"), "0");
        desktop.click("Show the findings");
        VERIFY_CONTAINS(desktop.read("Cause"), "outside the declared range");
        desktop.click("Ship mode");

        const QString level = m_folder->filePath("maze/level.yaml");
        QVERIFY(replaceInFile(level, "bump: -7", "bump: -0.1")
                && replaceInFile(level, "goal: 1.0", "goal: 0.9"));
        WAIT_UNTIL(desktop.read("Ship outcome").startsWith("The project has changed"));
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Ship to the Space");
        WAIT_UNTIL(desktop.read("Ship outcome").startsWith("1 check failed. Test episode “a win”"));
        desktop.click("Ship anyway");
        WAIT_UNTIL(desktop.read("Ship outcome").startsWith("tester/maze is live"));
        VERIFY_CONTAINS(desktop.read("Ship log"), "“a win” is not replayed");
    }

    void unsavedFilesAreAskedAboutFirst()
    {
        Desktop desktop(m_folder->path());
        const QString project = newMaze(desktop);
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Edit mode");
        auto *editor = desktop.window.findChild<CodeEditor *>();
        editor->replaceText(editor->text().replace("bump: -0.1", "bump: -7"));
        const auto answer = [&](const QString &button) {
            Desktop::activate(desktop.get("Save and continue")->window());
            desktop.click(button);
            Desktop::activate(&desktop.window);
        };

        Desktop::press(Qt::Key_F9);
        answer("Cancel");
        desktop.click("Evaluate");
        answer("Cancel");
        Desktop::press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        answer("Cancel");
        desktop.click("Ship to the Space");
        answer("Cancel");
        QVERIFY(!desktop.studio.ship.job());

        Desktop::press(Qt::Key_F7);
        answer("Use the saved files");
        WAIT_UNTIL(desktop.get("Checks")->hasFocus() && !desktop.find("Cancel"));
        QVERIFY(!desktop.read("Check verdict").contains("failed"));
        QVERIFY(!readFile(project + "/level.yaml")->contains("bump: -7"));

        Desktop::press(Qt::Key_F7);
        answer("Save and continue");
        WAIT_UNTIL(desktop.read("Cause").contains("is -7"));
    }

    void aChangedTestEpisodeIsAcceptedFromItsFinding()
    {
        Desktop desktop(m_folder->path());
        const QString project = newMaze(desktop);
        WAIT_UNTIL(desktop.isReady());
        Desktop::press(Qt::Key_Up);
        WAIT_FOR_EQUAL(desktop.shown("/reward"), "-0.1");
        QVERIFY(desktop.studio.tests.save("bump", *desktop.studio.play.episode()));
        QVERIFY(replaceInFile(project + "/level.yaml", "bump: -0.1", "bump: -0.2"));
        WAIT_UNTIL(!desktop.studio.openTarget.problems().entries().empty());
        runChecks(desktop);
        desktop.click("Accept");
        QVERIFY(readFile(project + "/tests/episodes/bump.jsonl")->contains("-0.2"));
        QVERIFY(!desktop.find("Accept"));
        runChecks(desktop);
        QVERIFY(!desktop.read("Check verdict").contains("failed"));
    }
};

REGISTER_TEST(CheckTest);

} // namespace es::testing

#include "checktest.moc"
