#include "tests/support/desktop.h"
#include "tests/support/projects.h"
#include "tests/support/standin.h"
#include "tests/support/zoo.h"

#include "widgets/editor/codeeditor.h"
#include "widgets/painter/levelcanvas.h"

#include <QPainter>
#include <QTcpServer>

namespace es::testing {

/// Uses the window as the manual shows it, and saves what it sees. scripts/pictures.py runs it.
class PicturesTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Desktop> m_desktop;
    int m_frames = 0;

    Desktop &desktop() { return *m_desktop; }

    void save(const QString &name)
    {
        // No condition says that every panel has been laid out and painted.
        QTest::qWait(300);
        QPixmap picture = desktop().window.grab();
        if (QWidget *dialog = QApplication::activeModalWidget())
            QPainter(&picture).drawPixmap(dialog->pos() - desktop().window.pos(), dialog->grab());
        QVERIFY(picture.save(compose("%1/%2.png", qEnvironmentVariable("PICTURES_FOLDER"), name)));
    }

    void film(int milliseconds) { save(compose("tour-%1-%2", 100 + m_frames++, milliseconds)); }

    void walk(const QString &moves)
    {
        for (const QChar move : moves) {
            Desktop::press(static_cast<Qt::Key>(Qt::Key_Left + QString("LURD").indexOf(move)));
            WAIT_UNTIL(desktop().isReady());
            film(140);
        }
    }

    void newMaze()
    {
        desktop().createProject("lava_maze", m_folder->path());
        WAIT_UNTIL(desktop().isReady());
    }

    void resetWithSeed()
    {
        desktop().fill("Seed", "1");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop().isReady());
    }

    void evaluate(const QString &policy)
    {
        desktop().click("Evaluate mode");
        desktop().choose("Kind of policy", policy);
        Desktop::press(Qt::Key_F9);
        WAIT_UNTIL(!desktop().find("Cancel"));
    }

    void check()
    {
        Desktop::press(Qt::Key_F7);
        WAIT_UNTIL(!desktop().find("Cancel"));
    }

private slots:
    void init()
    {
        m_desktop.reset();
        m_folder.emplace();
        m_desktop.emplace(m_folder->path());
        const QStringList size = qEnvironmentVariable("PICTURES_SIZE").split('x');
        desktop().window.resize(size.first().toInt(), size.last().toInt());
        desktop().runCommand("Theme: " + qEnvironmentVariable("PICTURES_THEME"));
    }

    void cleanup() { m_desktop.reset(); }

    void beforeAnythingIsOpen()
    {
        WAIT_UNTIL(!desktop().column("This machine", 1).contains("…"));
        for (const QString mode : {"Home", "Play", "Edit", "Check", "Evaluate", "Ship"}) {
            desktop().click(mode + " mode");
            save(mode == "Home" ? "home" : "empty-" + mode.toLower());
        }
        Desktop::press(Qt::Key_O, Qt::ControlModifier);
        WAIT_UNTIL(QApplication::activeModalWidget());
        save("open");
    }

    void aServerThatSaysNothing()
    {
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        Desktop::press(Qt::Key_L, Qt::ControlModifier);
        Desktop::type(compose("127.0.0.1:%1\r", silent.serverPort()));
        WAIT_UNTIL(silent.hasPendingConnections());
        save("busy-home");
        silent.close();
        WAIT_UNTIL(!desktop().studio.opener.pendingTarget());
        save("failed-home");
    }

    void aProjectThatStallsAndDies()
    {
        const QString project = writeCounterProject(m_folder->filePath("counter"));
        desktop().studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop().studio.opener.open(project);
        desktop().click("Trust and run");
        WAIT_UNTIL(desktop().isReady());
        desktop().click("Play mode");
        desktop().step(R"({"add": 2})");
        desktop().fill("Action as JSON", R"-({"run": "import time; time.sleep(2); os._exit(3)"})-");
        Desktop::press(Qt::Key_Return, Qt::ControlModifier);
        save("busy-play");
        WAIT_UNTIL(desktop().studio.openTarget.problems().lastError());
        save("failed-play");

        QVERIFY(writeFile(project + "/rules.py", "import time\ntime.sleep(600)\n"));
        desktop().click("Edit mode");
        WAIT_UNTIL(desktop().find("Project status"));
        save("busy-edit");
        Desktop::press(Qt::Key_F7);
        save("busy-check");
        desktop().click("Cancel");

        QVERIFY(writeFile(project + "/rules.py", "import missing\n"));
        WAIT_UNTIL(desktop().studio.openTarget.status() == OpenTarget::Status::Failed);
        evaluate("Random");
        save("failed-evaluate");
    }

    void aMap()
    {
        desktop().studio.opener.open(zoo("drones"));
        WAIT_UNTIL(desktop().isReady());
        for (const QChar move : QString("RRDDDRRR")) {
            Desktop::press(move == 'R' ? Qt::Key_Right : Qt::Key_Down);
            WAIT_UNTIL(desktop().isReady());
        }
        save("map");
    }

    void aLongRun()
    {
        newMaze();
        desktop().click("Evaluate mode");
        desktop().fill("Episodes", "1000000");
        Desktop::press(Qt::Key_F9);
        WAIT_UNTIL(desktop().find("Cancel"));
        save("busy-evaluate");
        desktop().click("Cancel");
    }

    void playingPaintingAndScoring()
    {
        newMaze();
        resetWithSeed();
        film(1200);
        walk("DDDDRRRRUUUURRR");
        walk("D");
        save("play");
        walk("DRDDD");
        film(1500);

        desktop().click("Edit mode");
        desktop().goToFile("level.yaml");
        film(1200);
        const auto *canvas = desktop().get<LevelCanvas>("Map");
        QTest::mouseClick(canvas->viewport(), Qt::LeftButton, {},
                          canvas->cellRect({4, 2}).center().toPoint());
        film(700);
        Desktop::press(Qt::Key_S, Qt::ControlModifier);
        WAIT_UNTIL(desktop().read("Replay").contains("First change"));
        film(2500);
        save("painter");

        check();
        film(1800);
        evaluate("Random");
        film(1800);
        evaluate("Optimal");
        desktop().click("Compare");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop().read("Run comparison").contains("mean return"));
        film(2500);
        save("evaluate");
    }

    void editingPython()
    {
        desktop().studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop().createProject("nim_env", m_folder->path(), "Python");
        WAIT_UNTIL(desktop().isReady());
        resetWithSeed();
        for (const int taken : {1, 1, 3, 2})
            desktop().step(compose(R"({"take": %1})", taken));
        desktop().click("Edit mode");
        desktop().goToFile("nim_env_environment.py");
        auto *editor = desktop().get<CodeEditor>("Editor");
        QVERIFY(editor->findFirst("1.0", false, true, false, true));
        Desktop::type("1.4");
        Desktop::press(Qt::Key_S, Qt::ControlModifier);
        WAIT_UNTIL(desktop().read("Replay").contains("reward 1.0 → 1.4"));
        WAIT_UNTIL(!desktop().studio.openTarget.problems().entries().empty());
        save("edit");

        Desktop::type(" / 0");
        Desktop::press(Qt::Key_S, Qt::ControlModifier);
        WAIT_UNTIL(desktop().studio.openTarget.problems().lastError());
        save("failed-edit");
    }

    void aFinding()
    {
        newMaze();
        QVERIFY(replaceInFile(m_folder->filePath("lava_maze/level.yaml"), "bump: -0.1", "bump: -7"));
        desktop().click("Edit mode");
        WAIT_UNTIL(desktop().read("Replay").contains("Restarted") && desktop().isReady());
        check();
        VERIFY_CONTAINS(desktop().read("Check verdict"), "1 failed");
        save("check");
    }

    void anAudit()
    {
        const QString project = NewProject{"word_problems", "tasks", m_folder->path()}.create().value();
        QVERIFY(replaceInFile(project + "/server/rubrics.py", "_matches(action.answer, reference)",
                              "reference in action.answer.split()"));
        const QString first = readText(project + "/tasks.jsonl")->section('\n', 0, 0);
        QVERIFY(replaceInFile(
            project + "/tasks.jsonl", first.toUtf8(),
            (first + '\n' + QString(first).replace("t01", "t25").replace("train", "test")).toUtf8()));
        desktop().studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop().studio.opener.openTrusted(project);
        WAIT_UNTIL(desktop().isReady());
        desktop().studio.check.chooseAudit();
        check();
        VERIFY_CONTAINS(desktop().read("Check verdict"), "Not ready");
        save("audit");
    }

    void aPausedGrader()
    {
        const QString project = NewProject{"word_problems", "tasks", m_folder->path()}.create().value();
        desktop().studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop().studio.opener.openTrusted(project);
        WAIT_UNTIL(desktop().isReady());
        for (const char *call : {R"("calculate", "arguments": {"expression": "6 * 7"})",
                                 R"("submit", "arguments": {"answer": "It is 42."})"})
            desktop().step(compose(R"({"type": "call_tool", "tool_name": %1})", call));
        desktop().click("Edit mode");
        desktop().goToFile("rubrics.py");
        QVERIFY(desktop().get<CodeEditor>("Editor")->findFirst("if DENIAL", false, true, false, true));
        Desktop::press(Qt::Key_F9);
        Desktop::press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier);
        WAIT_UNTIL(desktop().studio.debug.state() == DebugModel::State::Paused);
        WAIT_UNTIL(desktop().column("Variables").contains("reference"));
        desktop().fill("Expression", "NUMBER.findall(answer)\r");
        WAIT_UNTIL(desktop().read("Results").contains("42"));
        save("debug");
    }

    void aWebPage()
    {
        desktop().studio.opener.open("openapp");
        WAIT_UNTIL(desktop().isReady());
        QTest::keyClicks(desktop().get("Task"), "add_todo");
        WAIT_UNTIL(desktop().read("Goal").contains('"') && desktop().isReady());
        Desktop::press(Qt::Key_D, Qt::AltModifier);
        Desktop::type("/todo");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop().read("Page").endsWith("/todo"));
        save("page");
    }

    void shipping()
    {
        StandIn hub;
        const QByteArray path = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
        // Without Docker, so that no image is pulled.
        qputenv("PATH", m_folder->path().toUtf8());
        qputenv("HF_TOKEN", hub.token().toUtf8());
        init();
        newMaze();
        desktop().click("Ship mode");
        WAIT_UNTIL(desktop().read("Plan").contains("will be created"));
        film(2500);
        save("ship");
        hub.ask("setattr(hub, 'interceptor', lambda request: '/commit/' in request.path and Hang())");
        desktop().click("Ship to the Space");
        WAIT_UNTIL(hub.ask("len(hub.spaces)") == "1");
        save("busy-ship");
        desktop().click("Cancel");
        hub.ask("setattr(hub, 'interceptor', lambda request: '/commit/' in request.path and Status(403))");
        desktop().click("Ship to the Space");
        WAIT_UNTIL(desktop().find("Ship to the Space"));
        save("failed-ship");
        hub.ask("setattr(hub, 'interceptor', None)");
        desktop().click("Ship to the Space");
        WAIT_UNTIL(desktop().read("Ship outcome").contains("is live"));
        save("shipped");
        desktop().runCommand("Deploy");
        WAIT_UNTIL(QApplication::activeModalWidget());
        save("deploy");
        Desktop::activate(QApplication::activeModalWidget());
        desktop().click("Deploy");
        WAIT_UNTIL(desktop().read("Deploy outcome").contains("Docker"));
        save("failed-deploy");
    }
};

REGISTER_TEST(PicturesTest);

} // namespace es::testing

#include "picturestest.moc"
