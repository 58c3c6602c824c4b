#include "tests/support/desktop.h"
#include "tests/support/projects.h"
#include "tests/support/zoo.h"

#include "widgets/editor/codeeditor.h"
#include "widgets/views/valuetree.h"

#include <QAccessible>
#include <QDropEvent>
#include <QMimeData>
#include <QTemporaryDir>

namespace es::testing {

/// What any desktop program has: menus, help, preferences, dropping, and a voice for its pictures.
class ProgramTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    static void drop(QWidget *window, const QString &path)
    {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent entering({}, Qt::MoveAction | Qt::CopyAction, &data, Qt::LeftButton,
                                 Qt::ShiftModifier);
        QCoreApplication::sendEvent(window, &entering);
        QDropEvent dropping({}, Qt::MoveAction | Qt::CopyAction, &data, Qt::LeftButton, Qt::ShiftModifier);
        QCoreApplication::sendEvent(window, &dropping);
        QVERIFY(entering.isAccepted() && dropping.dropAction() == Qt::CopyAction);
    }

    static QStringList spoken(QWidget *picture)
    {
        const QAccessibleInterface *list = QAccessible::queryAccessibleInterface(picture);
        QStringList rows;
        for (int index = 0; index < list->childCount(); ++index)
            rows << list->child(index)->text(QAccessible::Name);
        return rows;
    }

private slots:
    void init() { m_folder.emplace(); }

    void theMenusHaveEveryCommandAndFitTheScreen()
    {
        Desktop desktop(m_folder->path());
        desktop.createProject("maze", m_folder->path());
        WAIT_UNTIL(desktop.isReady());
        QStringList inMenus;
        for (QMenu *menu : desktop.window.menuBar()->findChildren<QMenu *>(Qt::FindDirectChildrenOnly)) {
            emit menu->aboutToShow();
            for (const QMenu *each : menu->findChildren<QMenu *>() + QList{menu}) {
                QVERIFY2(each->sizeHint().height() <= 660, qPrintable(each->title()));
                inMenus += mapped(each->actions(),
                                  [](const QAction *item) { return item->text().section('\t', 0, 0); });
            }
        }
        Desktop::press(Qt::Key_K, Qt::ControlModifier);
        for (const QString &command : desktop.column("Commands"))
            QVERIFY2(inMenus.contains(command) || command.startsWith("Reopen"), qPrintable(command));
        Desktop::press(Qt::Key_Escape);

        desktop.click("Check mode");
        desktop.get("Checks")->setFocus();
        Desktop::press(Qt::Key_Right);
        QVERIFY2(!desktop.studio.play.isBusy() && desktop.studio.play.episode()->stepCount() == 0,
                 "a menu gives no command its keys in another mode");
        desktop.pickFromMenuBar({"Episode", "Action", "Move down"});
        WAIT_FOR_EQUAL(desktop.read("Step"), "1");
    }

    void helpOpensAtThePageForTheScreen()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        for (const auto &[mode, title] : {std::pair("Home", "Desktop"),
                                          {"Play", "Playing"},
                                          {"Edit", "Editing"},
                                          {"Check", "Check"},
                                          {"Evaluate", "Evaluating"},
                                          {"Ship", "Shipping"}}) {
            Desktop::activate(&desktop.window);
            desktop.click(QString(mode) + " mode");
            Desktop::press(Qt::Key_F1);
            QCOMPARE(desktop.get<QTextEdit>("Manual page")->toPlainText().section('\n', 0, 0), title);
            desktop.get("Manual page")->window()->hide();
        }
        desktop.pickFromMenuBar({"Help", "Tutorial"});
        Desktop::activate(desktop.get("Manual page")->window());
        desktop.fill("Search the manual", "grpotrainer GRPOConfig");
        QCOMPARE(desktop.column("Pages"), QStringList("Training"));
        desktop.get("Manual page")->window()->close();

        desktop.pickFromMenuBar({"Help", "Keyboard shortcuts"});
        Desktop::activate(desktop.get("Shortcuts")->window());
        desktop.fill("Search the shortcuts", "f12");
        QCOMPARE(desktop.column("Shortcuts", 1), QStringList("Go to the definition"));
        desktop.reply("Close");
        desktop.pickFromMenuBar({"Help", "About EnvStudio"});
        VERIFY_CONTAINS(desktop.reply("Close"), "EnvStudio " ENVSTUDIO_VERSION);
    }

    void zoomScalesAllTextAndIsRemembered()
    {
        const auto sizes = [](Desktop &desktop) {
            return QList{desktop.get("Announcement")->font().pixelSize(),
                         desktop.get("Ship")->font().pixelSize(),
                         desktop.get<CodeEditor>("Editor")->textHeight(0)};
        };
        const QString project = writeCounterProject(m_folder->filePath("counter"));
        std::optional<Desktop> desktop(std::in_place, m_folder->path());
        desktop->studio.opener.open(project);
        const QList<int> usual = sizes(*desktop);
        for (int press = 0; press < 9; ++press)
            Desktop::press(Qt::Key_Equal, Qt::ControlModifier);
        const QList<int> large = sizes(*desktop);
        QCOMPARE(large.mid(0, 2), QList({15, 18}));
        QVERIFY(large[2] > usual[2]);
        for (const QWidget *tree : desktop->window.findChildren<ValueTree *>())
            QCOMPARE(tree->font().family(), theme::font(theme::Font::Code).family());
        desktop.reset();
        theme::setZoom(100);
        desktop.emplace(m_folder->path());
        QCOMPARE(sizes(*desktop), large);
        desktop->pickFromMenuBar({"File", "Preferences…"});
        desktop->choose("Zoom", "100%");
        desktop->reply("Close");
        QCOMPARE(sizes(*desktop), usual);
    }

    void cardsMakeRoomForZoomedText()
    {
        Desktop desktop(m_folder->path());
        const auto restore = qScopeGuard([] { theme::setZoom(100); });
        const auto heights = [&] {
            return QList{desktop.get("Grid World")->height(), desktop.get("A grid level")->height()};
        };
        WAIT_FOR_EQUAL(heights(), QList({280, 72}));
        theme::setZoom(140);
        WAIT_FOR_EQUAL(heights(), QList({312, 101}));
        for (const QLabel *text : desktop.get("A grid level")->findChildren<QLabel *>())
            WAIT_UNTIL(text->heightForWidth(text->width()) <= text->height());
    }

    void whatIsDroppedOpensUntrusted()
    {
        Desktop desktop(m_folder->path());
        drop(&desktop.window, writeCounterProject(m_folder->filePath("counter")));
        QCOMPARE(desktop.studio.openTarget.status(), OpenTarget::Status::Untrusted);
        QVERIFY(writeFile(m_folder->filePath("line.yaml"), "map: |\n  S.G\n"));
        drop(&desktop.window, m_folder->filePath("line.yaml"));
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Play mode");
        WAIT_FOR_EQUAL(spoken(desktop.get("Grid")), QStringList("Row 0: agent on floor, floor, goal"));
        Desktop::press(Qt::Key_Right);
        WAIT_FOR_EQUAL(spoken(desktop.get("Grid")), QStringList("Row 0: floor, agent on floor, goal"));
        WAIT_UNTIL(desktop.isReady());
        QVERIFY(desktop.studio.play.episode()->writeCopy(m_folder->filePath("kept.jsonl")));
        drop(&desktop.window, m_folder->filePath("kept.jsonl"));
        WAIT_FOR_EQUAL(desktop.read("On show").section('\n', 0, 0), "Saved: kept");
    }

    void aGitUrlIsClonedAndNotTrusted()
    {
        const QString origin = m_folder->filePath("origin/envs");
        writeCounterProject(origin + "/counter");
        QVERIFY(outputOf(
            {"sh",
             {"-c",
              "git init -q && git add . && git -c user.name=T -c user.email=t@example.com commit -qm Add"},
             {},
             origin}));
        Desktop desktop(m_folder->path());
        const QString projects = m_folder->filePath("projects");
        desktop.settings.setProjectsFolder(projects);
        QVERIFY(writeFile(projects + "/envs/mine.txt", "mine"));
        desktop.click("Open a Git URL…");
        desktop.answer("Git URL", "file://" + origin + "-not");
        WAIT_UNTIL(desktop.read("Open problem").contains("cannot be cloned"));
        QCOMPARE(filesBelow(projects), QStringList("envs/mine.txt"));
        desktop.click("Open a Git URL…");
        desktop.answer("Git URL", "file://" + origin);
        WAIT_FOR_EQUAL(desktop.studio.openTarget.targetText(), projects + "/envs_2/counter");
        QCOMPARE(desktop.studio.openTarget.status(), OpenTarget::Status::Untrusted);
    }

    void homeLeadsWithStartersAndShipHasOneButton()
    {
        Desktop desktop(m_folder->path());
        QVERIFY(!desktop.find("Spaces"));
        desktop.click("A grid level");
        Desktop::activate(desktop.get("Name")->window());
        desktop.fill("Create in", m_folder->path());
        QCOMPARE(desktop.read("Template"), "Grid");
        desktop.answer("Name", "maze");
        desktop.click("Ship mode");
        QVERIFY(!desktop.find<QPushButton>("Ship"));
        QCOMPARE(desktop.get("Ship to the Space")->property("look").toString(), "primary");
    }

    void splitsAreOfferedWhateverTheirNamesAndNumber()
    {
        Desktop desktop(m_folder->path());
        const auto openLevels = [&](const QString &name, const QStringList &splits) {
            for (const QString &split : splits) {
                const QString folder = m_folder->filePath(name + '/' + split);
                QVERIFY(QDir().mkpath(folder) && writeFile(folder + "/hall.yaml", "map: S.G\n"));
            }
            desktop.studio.opener.open(m_folder->filePath(name));
            WAIT_UNTIL(desktop.isReady() && std::ssize(desktop.studio.tasks.splits()) == splits.size()
                       && desktop.studio.tasks.rowCount() == 1);
        };
        QStringList many;
        for (int index = 0; index < 201; ++index)
            many << QString::number(index);
        openLevels("many", many);
        desktop.click("Choose a task");
        const QStringList listed = desktop.column("Matching tasks");
        QVERIFY(!listed.value(0).startsWith("Go to the split"));
        QCOMPARE(listed.filter("Go to the split").size(), 199);
        Desktop::press(Qt::Key_Escape);

        openLevels("two", {"q&a", "test"});
        desktop.pick("Use from code", {"Write a TRL training script…"});
        WAIT_UNTIL(desktop.find("q&a (1 task)"));
    }

    void aMapIsSpokenThingByThing()
    {
        Desktop desktop(m_folder->path(), zoo("drones"));
        WAIT_UNTIL(desktop.isReady() && !spoken(desktop.get("Map")).isEmpty());
        QVERIFY2(spoken(desktop.get("Map")).filter(" at (").size() > 1,
                 qPrintable(spoken(desktop.get("Map")).join('\n')));
    }

    void aCodingAgentsEpisodeAppearsAsItIsPlayed()
    {
        // The window's episodes must be where envctl puts them.
        Desktop desktop(QFileInfo(EpisodeLibrary::defaultFolder()).path());
        desktop.createProject("maze", m_folder->path());
        WAIT_UNTIL(desktop.isReady());
        ChildProcess agent(
            {QCoreApplication::applicationDirPath() + "/envctl", {"mcp"}, {}, m_folder->filePath("maze")},
            nullptr, ChildProcess::Lifetime::BoundWithInput);
        const auto call = [&](const char *tool, const char *arguments) {
            const Json request{{"jsonrpc", "2.0"},
                               {"id", 1},
                               {"method", "tools/call"},
                               {"params", {{"name", tool}, {"arguments", json(arguments)}}}};
            agent.write(jsonText(request).toUtf8() + '\n');
        };
        call("reset", "{}");
        for (const char *step : {"1", "2"}) {
            call("step", R"({"action": {"action": "DOWN"}})");
            WAIT_FOR_EQUAL(desktop.read("Step"), step);
        }
        VERIFY_CONTAINS(desktop.read("On show"), "A coding agent's episode");

        desktop.click("Back to live");
        Desktop::press(Qt::Key_Down);
        WAIT_FOR_EQUAL(desktop.read("Step"), "1");
        call("step", R"({"action": {"action": "DOWN"}})");
        WAIT_UNTIL(desktop.read("Announcement").contains("A coding agent is playing"));
        QCOMPARE(desktop.read("Step"), "1");
        desktop.pickFromMenuBar({"Episode", "Show the coding agent's episode"});
        QCOMPARE(desktop.read("Step"), "3");
    }
};

REGISTER_TEST(ProgramTest);

} // namespace es::testing

#include "programtest.moc"
