#include "tests/support/evaluating.h"
#include "tests/support/models.h"
#include "tests/support/projects.h"

#include <QListWidget>

namespace es::testing {

/// Runs that cost money or need a key.
class EvalKeysTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

private slots:
    void init() { m_folder.emplace(); }

    void aRunThatCallsAModelShowsItsSizeAndWaitsForAnAnswer()
    {
        Desktop desktop(m_folder->path(), "number_guessing");
        desktop.click("Evaluate mode");
        desktop.choose("Kind of policy", "Model at an address");
        desktop.fill("Policy", "http://127.0.0.1:9/v1");
        desktop.fill("Episodes", "16");
        desktop.click("Play mode");
        Desktop::press(Qt::Key_F9);
        VERIFY_CONTAINS(desktop.reply("Cancel"), "16 episodes of up to 50 steps: up to 800 calls");
        QVERIFY(desktop.find("Evaluate") && !QDir(m_folder->filePath("runs")).exists());
    }

    void whatAModelWouldBeSentIsShownBeforeItIsCalled()
    {
        Desktop desktop(m_folder->path(), "number_guessing");
        desktop.click("Evaluate mode");
        desktop.choose("Kind of policy", "Model at an address");
        desktop.fill("Policy", "http://127.0.0.1:9/v1");
        Desktop::press(Qt::Key_F9);
        desktop.reply("Preview the prompt");
        WAIT_UNTIL(desktop.read("Preview").contains("First message:\n{\"observation\""));
        QVERIFY(!desktop.read("Preview").contains("\"reward\""));
        desktop.reply("Cancel");
        QVERIFY(!QDir(m_folder->filePath("runs")).exists());
    }

    void aKeyThatWasPassedAndIsNoLongerSetStopsTheScoring()
    {
        const QString project = writeCounterProject(m_folder->filePath("judged"));
        QVERIFY(rememberSecretAnswers(project, {{"JUDGE_API_KEY", true}}));
        Desktop desktop(m_folder->path());
        desktop.studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop.studio.opener.openTrusted(project);
        WAIT_UNTIL(desktop.isReady());
        VERIFY_CONTAINS(desktop.read("Project status"), "JUDGE_API_KEY to the project, but it is not set");
        Desktop::press(Qt::Key_F9);
        VERIFY_CONTAINS(desktop.reply("Cancel"), "enter it in Run settings");
        QVERIFY(!QDir(m_folder->filePath("runs")).exists());
    }

    void aKeyThatTheGraderMayNeedIsAskedAboutBeforeAnythingIsScored()
    {
        qputenv("JUDGE_API_KEY", "made-up-key-4f9a");
        const auto restore = qScopeGuard([] { qunsetenv("JUDGE_API_KEY"); });
        const QString project = writeCounterProject(m_folder->filePath("judged"));
        QVERIFY(writeFile(project + "/rules.py",
                          "import os\ndef reward(total):\n    return len(os.getenv('JUDGE_API_KEY', ''))\n"));
        Desktop desktop(m_folder->path());
        desktop.studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop.studio.opener.openTrusted(project);
        WAIT_UNTIL(desktop.isReady());
        VERIFY_CONTAINS(desktop.read("Project status"),
                        "may need your JUDGE_API_KEY, since rules.py names it");

        desktop.click("Evaluate mode");
        desktop.choose("Kind of policy", "Fixed action");
        desktop.fill("Policy", "{}");
        desktop.fill("Episodes", "1");
        desktop.fill("Max steps", "1");
        Desktop::press(Qt::Key_F9);
        VERIFY_CONTAINS(desktop.reply("Pass the key"), "may score 0 in silence");
        WAIT_FOR_EQUAL(desktop.read("Mean return"), "16.000");
        WAIT_UNTIL(!desktop.studio.eval.isBusy());

        Desktop::press(Qt::Key_Comma, Qt::ControlModifier);
        QListWidget *keys = desktop.get<QListWidget>("Keys from your shell");
        QListWidgetItem *key = keys->findItems("JUDGE_API_KEY", Qt::MatchExactly).value(0);
        QVERIFY(key && key->checkState() == Qt::Checked);
        key->setCheckState(Qt::Unchecked);
        WAIT_UNTIL(desktop.get("Apply")->isEnabled());
        desktop.reply("Apply");
        evaluate(desktop, "Fixed action", 1);
        WAIT_FOR_EQUAL(desktop.read("Mean return"), "0.000");
    }

    void aModelsKeyIsUsedAndStoredNowhereInTheClear()
    {
        const ScriptedModels models("sk-0123456789abcdef");
        Desktop desktop(m_folder->path(), "number_guessing");
        desktop.click("Evaluate mode");
        desktop.choose("Kind of policy", "Model at an address");
        desktop.fill("Policy", models.address());
        desktop.fill("Model", "mute");
        evaluate(desktop, "Model at an address", 1);
        VERIFY_CONTAINS(desktop.read("Run status"), "status 401");

        desktop.click("Key, prompt and limits");
        Desktop::activate(desktop.get("Key")->window());
        desktop.fill("Key", "sk-0123456789abcdef");
        desktop.click("Save");
        WAIT_UNTIL(desktop.read("Model problem").startsWith("There is no keychain"));
        desktop.click("Save");
        Desktop::activate(&desktop.window);
        desktop.click("Resume");
        VERIFY_CONTAINS(desktop.reply("Start the run"), "1 episode of up to 50 steps");
        WAIT_FOR_EQUAL(desktop.read("Errors in detail"), "1 of 1\n1 by the policy\n3 invalid answers");
        WAIT_UNTIL(!desktop.studio.eval.isBusy());
        desktop.clickRow("Episodes of the run", 0);
        QCOMPARE(desktop.read("Run detail").count("I would rather not."), 3);
        for (const QString &name : filesBelow(m_folder->path()))
            QVERIFY2(!readFile(m_folder->filePath(name)).value().contains("sk-0123"), qPrintable(name));
    }

    void aKeyOutlastsTheProgramOnlyInAKeychainAndServesBothHarnesses()
    {
        const bool hasKeychain = qEnvironmentVariableIsSet("TEST_KEYCHAIN");
        const ScriptedModels models("sk-0123456789abcdef");
        qputenv("ANTHROPIC_BASE_URL", models.address().chopped(3).toUtf8());
        qputenv("ENVSTUDIO_INSPECT_PYTHON", TESTS_PYTHON);

        const auto restore = qScopeGuard([] { qputenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9"); });
        {
            Desktop desktop(m_folder->path(), "number_guessing");
            desktop.click("Evaluate mode");
            desktop.choose("Kind of policy", "Anthropic model");
            desktop.fill("Policy", "bisect");
            desktop.click("Key, prompt and limits");
            Desktop::activate(desktop.get("Key")->window());
            desktop.fill("Key", "sk-0123456789abcdef");
            desktop.click("Save");
            WAIT_UNTIL(!desktop.find("Key") || desktop.find("Model problem"));
            QCOMPARE(desktop.find("Key") == nullptr, hasKeychain);
        }
        Desktop desktop(m_folder->path(), "number_guessing");
        evaluate(desktop, "Anthropic model", 1);
        if (!hasKeychain) {
            VERIFY_CONTAINS(desktop.read("Run status"), "status 401");
            return;
        }
        QCOMPARE(desktop.read("Success"), "100%");
        desktop.openTab("Inspect AI", "Harness");
        desktop.fill("Inspect model", "anthropic/bisect");
        Desktop::press(Qt::Key_F9);
        VERIFY_CONTAINS(desktop.reply("Start the run"), "up to 300 calls to anthropic/bisect");
        WAIT_UNTIL(!desktop.find("Cancel"));
        QCOMPARE(desktop.column("Samples", 2), QStringList(10, "1"));
    }
};

REGISTER_TEST(EvalKeysTest);

} // namespace es::testing

#include "evalkeystest.moc"
