#include "tests/support/desktop.h"
#include "tests/support/models.h"

#include "widgets/play/steptable.h"

namespace es::testing {

class PolicyTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    static void choosePolicy(Desktop &desktop, const QString &kind, const QString &argument = {},
                             const QString &model = {})
    {
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Choose the policy");
        Desktop::activate(desktop.get("Kind of policy")->window());
        desktop.choose("Kind of policy", kind);
        if (!argument.isEmpty())
            desktop.fill("Policy", argument);
        if (!model.isEmpty())
            desktop.fill("Model", model);
        desktop.click("Close");
        Desktop::activate(&desktop.window);
    }

    static void resetWithSeed(Desktop &desktop, const QString &seed)
    {
        desktop.fill("Seed", seed);
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.isReady());
    }

private slots:
    void init() { m_folder.emplace(); }

    void aPolicyAndAPersonTakeTurns()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        choosePolicy(desktop, "Optimal");
        Desktop::press(Qt::Key_J, Qt::ControlModifier);
        WAIT_UNTIL(desktop.shown("/state/step_count") == "1" && desktop.find("Continue"));
        desktop.step(R"({"action": "LEFT"})");
        desktop.step(R"({"action": "UP"})");
        desktop.click("Continue");
        WAIT_UNTIL(desktop.studio.play.lastTurn().done());
        QCOMPARE(desktop.shown("/state/step_count"), "11");
    }

    void aKeyPressTakesOver()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        choosePolicy(desktop, "Fixed action", R"({"action": "UP"})");
        desktop.click("Continue");
        WAIT_UNTIL(desktop.studio.play.lastTurn().step >= 2);
        desktop.step(R"({"action": "RIGHT"})");
        QVERIFY(desktop.find("Continue"));
        QCOMPARE(desktop.column("Steps", StepTable::Action).last(), "RIGHT");
    }

    void aProgramIsToldOfThePersonsSteps()
    {
        Desktop desktop(m_folder->path(), "number_guessing");
        choosePolicy(desktop, "Program", "python3 " + shellQuoted(TESTS_DIR "/../examples/bisect_policy.py"));
        desktop.step(R"({"guess": 0})");
        desktop.step(R"({"guess": 101})");
        desktop.click("One step");
        WAIT_FOR_EQUAL(desktop.column("Steps", StepTable::Action).last(), "guess 50");
    }

    void aModelsWordsStandBesideItsStepsAndAreSaved()
    {
        const ScriptedModels models;
        Desktop desktop(m_folder->path(), "number_guessing");
        choosePolicy(desktop, "Model at an address", models.address(), "bisect");
        resetWithSeed(desktop, "0");
        desktop.click("Continue");
        WAIT_UNTIL(desktop.studio.play.lastTurn().done());
        QCOMPARE(desktop.shown("/reward"), "1.0");
        const QString first = "It is from 1 to 100, so I try 50.";
        QCOMPARE(desktop.column("Steps", StepTable::Words).at(1), first);
        WAIT_UNTIL(!desktop.get<QTableView>("Steps")->isColumnHidden(StepTable::Words));
        desktop.clickRow("Steps", 1);
        VERIFY_CONTAINS(desktop.read("Transcript"), "Step 1 · model " + first);
        desktop.openTab("Summary");
        QCOMPARE(desktop.read("Model output"), first);
        QCOMPARE(textOf(Episode::open(desktop.studio.play.episode()->path()).value()->turn(1).note["words"]),
                 first);
    }

    void aModelThatDoesNotPlayIsShownAndCanBeLeft()
    {
        const ScriptedModels models;
        Desktop desktop(m_folder->path(), "number_guessing");
        choosePolicy(desktop, "Model at an address", models.address(), "mute");
        desktop.click("One step");
        WAIT_UNTIL(desktop.read("Policy status").startsWith("The model gave 3 invalid answers"));
        desktop.click("Why");
        Desktop::activate(desktop.get("Policy problem")->window());
        QCOMPARE(desktop.read("Policy problem").count("I would rather not."), 3);
        desktop.click("Close");
        Desktop::activate(&desktop.window);
        QCOMPARE(desktop.read("Policy status"), "(hidden)");

        choosePolicy(desktop, "Model at an address", models.address(), "hang");
        desktop.click("Continue");
        desktop.click("Take over");
        desktop.step(R"({"guess": 0})");
        QCOMPARE(desktop.column("Steps", StepTable::Action).size(), 2);
    }
};

REGISTER_TEST(PolicyTest);

} // namespace es::testing

#include "policytest.moc"
