#include "tests/support/desktop.h"
#include "tests/support/projects.h"

#include "widgets/editor/codeeditor.h"

#include <QScrollBar>
#include <QTemporaryDir>

namespace es::testing {

class DebugTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Desktop> m_desktop;
    QString m_project;

    Desktop &desktop() { return *m_desktop; }
    DebugModel &debug() { return desktop().studio.debug; }
    CodeEditor *editor() { return desktop().get<CodeEditor>("Editor"); }

    void open(const QStringList &actions)
    {
        desktop().studio.opener.openTrusted(m_project);
        QVERIFY(waitFor([&] { return desktop().isReady(); }));
        desktop().click("Play mode");
        for (const QString &action : actions)
            desktop().step(action);
    }

    static QStringList additions() { return {"{\"add\": 1}", "{\"add\": 10}", "{\"add\": 100}"}; }

    /// Waits for the next pause, and gives its step and place. Or else gives why there was none.
    QString pause()
    {
        using enum DebugModel::State;
        std::ignore = waitFor([&] { return debug().state() == Paused || debug().state() == Failed; });
        if (debug().state() != Paused)
            return desktop().read("Debugger status");
        return compose("step %1, %2", debug().paused().turn, desktop().column("Stack", 1).value(0));
    }

    QString pauseAfter(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        Desktop::press(key, modifiers);
        return pause();
    }

    QString debugShownStep() { return pauseAfter(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier); }

    QString evaluate(const QString &expression)
    {
        desktop().fill("Expression", expression + '\r');
        const QString asked = ">>> " + expression + '\n';
        std::ignore = waitFor([&] { return !desktop().read("Results").endsWith(asked); });
        return desktop().read("Results").section(asked, -1).trimmed();
    }

    QString variable(const QString &name)
    {
        std::ignore = waitFor([&] { return desktop().column("Variables").contains(name); });
        return desktop().column("Variables", 1).value(desktop().column("Variables").indexOf(name));
    }

    void goTo(const QString &file, int line)
    {
        desktop().click("Edit mode");
        desktop().goToFile(file);
        editor()->goTo(line);
    }

private slots:
    void init()
    {
        m_desktop.reset();
        m_folder.emplace();
        m_project = writeCounterProject(m_folder->filePath("their env é"));
        m_desktop.emplace(m_folder->path());
        desktop().studio.openTarget.host().setPython(TESTS_PYTHON);
    }

    void cleanup() { m_desktop.reset(); }

    void aStepIsEnteredOnItsFirstLineAndWalkedThrough()
    {
        open(additions());
        desktop().clickRow("Steps", 2);
        desktop().click("Debug this step");
        QCOMPARE(pause(), "step 2, app.py:11");
        QCOMPARE(desktop().read("Debugger status"), "Paused in step 2\nadd 10");
        QCOMPARE(editor()->currentLine(), 11);
        QVERIFY(editor()->markersAtLine(10) & 1U << CodeEditor::PausedLine);
        QCOMPARE(variable("action"), "{'add': 10}");
        QCOMPARE(evaluate("app.total"), "1");
        QCOMPARE(evaluate("nothing"), "NameError: name 'nothing' is not defined");

        QCOMPARE(pauseAfter(Qt::Key_F10), "step 2, app.py:12");
        QCOMPARE(pauseAfter(Qt::Key_F10), "step 2, app.py:13");
        QCOMPARE(pauseAfter(Qt::Key_F11), "step 2, rules.py:2");
        QCOMPARE(variable("total"), "11");
        QCOMPARE(desktop().column("Stack"), QStringList({"reward", "step"}));
        desktop().clickRow("Stack", 1);
        QCOMPARE(variable("action"), "{'add': 10}");
        QCOMPARE(pauseAfter(Qt::Key_F11, Qt::ShiftModifier), "step 2, app.py:13");

        QCOMPARE(pauseAfter(Qt::Key_F10, Qt::ControlModifier), "step 1, app.py:11");
        QCOMPARE(evaluate("app.total"), "0");
        QCOMPARE(pauseAfter(Qt::Key_F10, Qt::ControlModifier), "step 0, app.py:7");
        const SharedEpisode live = desktop().studio.play.episode();
        Desktop::press(Qt::Key_F5);
        WAIT_FOR_EQUAL(desktop().read("Announcement"), "Step 3 gave the reward 1.");
        QVERIFY(!desktop().find("Stack") && desktop().studio.play.episode() == live);
        desktop().step("{\"add\": 1}");
        QCOMPARE(desktop().shown("/observation/total"), "112");
    }

    void breakpointsHaveConditionsAndFollowTheirLines()
    {
        open(additions());
        goTo("rules.py", 2);
        Desktop::press(Qt::Key_F9);
        QVERIFY(!desktop().studio.eval.isBusy());
        desktop().studio.timeline.setCursor(1);
        QCOMPARE(debugShownStep(), "step 1, rules.py:2");
        Desktop::press(Qt::Key_F9, Qt::ShiftModifier);
        desktop().answer("Condition", "total > 100");
        QCOMPARE(pauseAfter(Qt::Key_F5), "step 3, rules.py:2");
        Desktop::press(Qt::Key_F5, Qt::ShiftModifier);
        QCOMPARE(debug().state(), DebugModel::State::Idle);

        QCOMPARE(debugShownStep(), "step 1, app.py:11");
        VERIFY_CONTAINS(desktop().read("Debugger warning"), "reaches none of your breakpoints");
        QCOMPARE(pauseAfter(Qt::Key_F5), "step 3, rules.py:2");

        const QString rules = m_project + "/rules.py";
        editor()->goTo(1);
        Desktop::type("LIMIT = 3\r");
        WAIT_FOR_EQUAL(debug().breakpoints().of(rules).keys(), QList{3});
        QCOMPARE(pauseAfter(Qt::Key_S, Qt::ControlModifier), "step 3, rules.py:3");
        debug().stop();
        QVERIFY(writeFile(rules, QByteArray("import os\n\n\n") + counterRules + "pass\n"));
        WAIT_FOR_EQUAL(debug().breakpoints().of(rules).keys(), QList{5});
        m_desktop.emplace(m_folder->path());
        QCOMPARE(debug().breakpoints().of(rules).value(5), "total > 100");
    }

    void anExceptionIsEnteredWhereItWasRaised()
    {
        QVERIFY(writeFile(m_project + "/rules.py",
                          "def reward(total):\n    left = 11 - total\n    return 1 / left\n"));
        open(additions().mid(0, 2));
        desktop().click("Edit mode");
        desktop().click("Debug the exception");
        QCOMPARE(pause(), "step 2, rules.py:3");
        VERIFY_CONTAINS(desktop().read("Debugger status"), "ZeroDivisionError: division by zero");
        QCOMPARE(variable("left"), "0");
        QCOMPARE(pauseAfter(Qt::Key_F10, Qt::ControlModifier), "step 1, app.py:11");
        QCOMPARE(pauseAfter(Qt::Key_F5), "step 2, rules.py:3");
        debug().stop();
        desktop().clickRow("Steps", 2);
        QCOMPARE(debugShownStep(), "step 2, rules.py:3");
    }

    void aStepThatRaisedIsTheOneToDebugAndASaveTriesItAgain()
    {
        const QString rules = m_project + "/rules.py";
        QVERIFY(writeFile(rules, "def reward(total):\n    return 1 / (11 - total)\n"));
        open(additions().mid(0, 2));
        QCOMPARE(debugShownStep(), "step 2, rules.py:2");
        debug().stop();
        PlayModel &play = desktop().studio.play;
        const SharedEpisode before = play.episode();
        QVERIFY(writeFile(rules, "def reward(total):\n    # Not fixed.\n    return 1 / (11 - total)\n"));
        WAIT_UNTIL(play.episode() != before && play.failedSteps().size() == 1);
        WAIT_UNTIL(desktop().column("Problems", 2).contains("rules.py:3"));
        QCOMPARE(desktop().read("Replay"), "(hidden)");
        QVERIFY(writeFile(rules, "def reward(total):\n    return 1 / max(1, 11 - total)\n"));
        WAIT_FOR_EQUAL(play.episode()->stepCount(), 2);
    }

    void aConditionThatRaisesStopsAndSaysSo()
    {
        open(additions());
        debug().breakpoints().setCondition(m_project + "/rules.py", 2, "totl > 1");
        QCOMPARE(debugShownStep(), "step 3, rules.py:2");
        WAIT_UNTIL(desktop().read("Debugger warning").contains("totl"));
    }

    void aCallOfBreakpointStopsThereAndTheLiveStepGoesOn()
    {
        open(additions().mid(0, 2));
        QVERIFY(writeFile(m_project + "/rules.py",
                          "def reward(total):\n    if total > 5:\n        breakpoint()\n    return 0.5\n"));
        QCOMPARE(pause(), "step 2, rules.py:4");
        QCOMPARE(desktop().studio.play.episode()->stepCount(), 2);
        debug().stop();
        desktop().step("{\"add\": 100}");
        QCOMPARE(pause(), "step 3, rules.py:4");
        QCOMPARE(variable("total"), "111");
    }

    void theStepRunsOnACopyAndNeverPastAStop()
    {
        const QString mark = m_folder->filePath("outside");
        open({"{\"run\": \"open('inside', 'a').write('x')\"}",
              compose("{\"run\": \"open('%1', 'a').write('x')\"}", mark)});
        QCOMPARE(debugShownStep(), "step 2, app.py:11");
        QCOMPARE(evaluate("open('inside').read()"), "'xx'");
        const QString process = "/proc/" + evaluate("os.getpid()");
        QVERIFY2(QFileInfo::exists(process + "/stat"), qPrintable(process));
        desktop().click("Stop");
        WAIT_UNTIL(!QFileInfo::exists(process));
        QCOMPARE(readFile(m_project + "/inside").value() + readFile(mark).value(), "xx");
    }

    void timeoutsWaitWhileItIsPaused()
    {
        open(additions());
        QCOMPARE(debugShownStep(), "step 3, app.py:11");
        const QString clock = "__import__('time').monotonic()";
        const QString before = evaluate(clock);
        QVERIFY2(before.toDouble() > 0, qPrintable(before));
        QCOMPARE(evaluate("__import__('time').sleep(0.05) or " + clock), before);
    }

    void aStepThatHangsIsPausedAndADifferentReplayIsNamed()
    {
        QVERIFY(writeFile(m_project + "/rules.py",
                          "import os, sys\ndef reward(total):\n"
                          "    while total > 1 and 'debugpy' in sys.modules:\n        pass\n"
                          "    return os.getpid()\n"));
        open(additions().mid(0, 2));
        QCOMPARE(debugShownStep(), "step 2, app.py:11");
        VERIFY_CONTAINS(desktop().read("Debugger warning"), "differs from the episode at step 1: reward");
        Desktop::press(Qt::Key_F5);
        desktop().click("Pause");
        VERIFY_CONTAINS(pause(), "step 2, rules.py:");
    }

    void aProjectWithoutReplayIsAskedFirst()
    {
        QVERIFY(writeFile(m_project + "/openenv.yaml", "name: counter\nenvstudio:\n  replay: false\n"));
        open(additions());
        desktop().clickRow("Steps", 2);
        desktop().click("Debug this step");
        VERIFY_CONTAINS(desktop().reply("Cancel"), "plays the reset and 2 steps again");
        QCOMPARE(debug().state(), DebugModel::State::Idle);
        desktop().click("Debug this step");
        desktop().reply("Replay and debug");
        QCOMPARE(pause(), "step 2, app.py:11");
        Desktop::press(Qt::Key_F5);
        WAIT_FOR_EQUAL(desktop().read("Announcement"), "Step 2 gave the reward 1.");
    }

    void aMissingDebuggerIsNamed()
    {
        const auto restore =
            qScopeGuard([tools = qgetenv("ENVSTUDIO_TOOLS")] { qputenv("ENVSTUDIO_TOOLS", tools); });
        qputenv("ENVSTUDIO_TOOLS", m_folder->path().toUtf8());
        open({});
        VERIFY_CONTAINS(debugShownStep(), "which has no debugpy");
    }

    void aToolOfTheTasksTemplateIsEntered()
    {
        desktop().createProject("sums", m_folder->path(), "Tasks");
        WAIT_UNTIL(desktop().isReady() && desktop().studio.play.canStep());
        desktop().studio.play.step(
            json(R"({"type": "call_tool", "tool_name": "calculate", "arguments": {"expression": "6*7"}})"));
        WAIT_UNTIL(desktop().studio.timeline.cursor() == 1 && desktop().isReady());
        desktop().click("Edit mode");
        WAIT_UNTIL(desktop().read("Transcript").contains("42"));
        WAIT_UNTIL(desktop().get<QAbstractScrollArea>("Transcript")->verticalScrollBar()->value() > 0);
        VERIFY_CONTAINS(debugShownStep(), "step 1, sums_environment.py:");
        QCOMPARE(desktop().column("Stack").first(), "calculate");
        QCOMPARE(variable("expression"), "'6*7'");
    }
};

REGISTER_TEST(DebugTest);

} // namespace es::testing

#include "debugtest.moc"
