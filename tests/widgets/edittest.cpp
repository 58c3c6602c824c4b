#include "tests/support/desktop.h"
#include "tests/support/projects.h"

#include "widgets/editor/codeeditor.h"

#include <QTemporaryDir>

#include <Qsci/qscilexer.h>

namespace es::testing {

class EditTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Desktop> m_desktop;
    QString m_project;

    Desktop &desktop() { return *m_desktop; }
    CodeEditor *editor() { return desktop().get<CodeEditor>("Editor"); }
    QByteArray onDisk(const QString &name) const
    {
        return readFile(m_project + '/' + name).value_or("(absent)");
    }

    /// Not trusted, so that nothing runs.
    void openProject()
    {
        m_desktop.reset();
        m_desktop.emplace(m_folder->path());
        desktop().studio.opener.open(m_project);
    }

    void edit(const QString &name, const QByteArray &content)
    {
        std::ignore = writeFile(m_project + '/' + name, content);
        desktop().goToFile(name);
    }

private slots:
    void init()
    {
        m_desktop.reset();
        m_folder.emplace();
        m_project = writeCounterProject(m_folder->filePath("their env é"));
        openProject();
    }

    void aShortcutThatIsNotInForceTypesNothing()
    {
        edit("notes.txt", "text");
        for (const auto &[key, letter] :
             {std::pair(Qt::Key_Period, '.'), {Qt::Key_Semicolon, ';'}, {Qt::Key_9, '9'}})
            QTest::sendKeyEvent(QTest::Click, editor(), key, letter, Qt::ControlModifier);
        QCOMPARE(editor()->text(), "text");
    }

    void aSaveInOneWindowLeavesTheDraftOfAnother()
    {
        edit("notes.txt", "saved");
        Desktop::type("first ");
        WAIT_UNTIL(!filesBelow(m_folder->filePath("drafts")).filter(".json").isEmpty());
        {
            Desktop second(m_folder->path());
            second.studio.opener.open(m_project);
            second.goToFile("notes.txt");
            Desktop::type("second ");
            Desktop::press(Qt::Key_S, Qt::ControlModifier);
            QCOMPARE(onDisk("notes.txt"), "second saved");
        }
        openProject();
        QCOMPARE(editor()->text(), "first saved");
    }

    void theTrustPromptListsWhatWouldBeInstalled()
    {
        QVERIFY(writeFile(m_project + "/requirements.txt", "fastapi>=0.100\r\nsurprise-package==6.6\r\n"));
        desktop().studio.openTarget.host().setPython({});
        desktop().studio.openTarget.reload();
        WAIT_UNTIL(desktop().read("Project status").contains("fastapi>=0.100, surprise-package==6.6"));
    }

    void keepAsTestDoesNotOutliveItsProject()
    {
        desktop().createProject("maze", m_folder->path());
        WAIT_UNTIL(desktop().isReady());
        Desktop::press(Qt::Key_T, Qt::ControlModifier);
        QVERIFY(desktop().get("Test name"));
        desktop().studio.opener.open("grid_world");
        QVERIFY(!desktop().find("Test name"));
        VERIFY_CONTAINS(outcome(desktop().studio.tests.save("late", *desktop().studio.play.episode())),
                        "No project is open");
    }

    void typingIndentsCommentsAndKeepsTheFilesHabits()
    {
        edit("habits.py", "\xef\xbb\xbfif a:\r\n\tremember = 1\r\n");
        Desktop::press(Qt::Key_End, Qt::ControlModifier);
        Desktop::type("for b in c:");
        Desktop::press(Qt::Key_Return);
        Desktop::type("rem");
        QVERIFY(editor()->isListActive());
        Desktop::press(Qt::Key_Tab);
        Desktop::press(Qt::Key_Return);
        Desktop::type("rem");
        Desktop::press(Qt::Key_Return);
        Desktop::type("x");
        Desktop::press(Qt::Key_Up, Qt::ShiftModifier);
        Desktop::press(Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(desktop().tabs("Open files").last(), "habits.py •");
        Desktop::press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(onDisk("habits.py"),
                 "\xef\xbb\xbfif a:\r\n\tremember = 1\r\nfor b in c:\r\n\tremember\r\n\t# rem\r\n\t# x");
        Desktop::press(Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(editor()->text().section("remember\r\n", 1), "\trem\r\n\tx");
        VERIFY_CONTAINS(desktop().read("Position"), "UTF-8 with BOM, CRLF");
    }

    void theIndentsAreBackInViewAfterALongLine()
    {
        edit("long.py", "def f():\n        a = '" + QByteArray(300, 'a') + "'");
        const auto scrolled = [this] { return editor()->SendScintilla(CodeEditor::SCI_GETXOFFSET); };
        Desktop::press(Qt::Key_End, Qt::ControlModifier);
        WAIT_UNTIL(scrolled() > 0);
        Desktop::press(Qt::Key_Return);
        WAIT_FOR_EQUAL(scrolled(), 0L);
    }

    void pythonsBlocksEndByThemselves()
    {
        edit("blocks.py", "");
        for (const char *line : {"if a:", "b()", "else:", "return 1", "c"}) {
            Desktop::type(line);
            Desktop::press(Qt::Key_Return);
        }
        QCOMPARE(editor()->text(), "if a:\n    b()\nelse:\n    return 1\nc\n");
    }

    void eachLanguageColoursItsComments()
    {
        for (const auto &[name, text] : {std::pair("a.py", "x = 1"),
                                         {"a.cpp", "int x;"},
                                         {"a.yml", "a: 1"},
                                         {"a.toml", "a = \"é\""},
                                         {"Dockerfile", "FROM a"}}) {
            edit(name, text + QByteArray("\n") + text);
            Desktop::press(Qt::Key_End, Qt::ControlModifier);
            Desktop::press(Qt::Key_Slash, Qt::ControlModifier);
            editor()->recolor();
            const auto colorAt = [this](int position) {
                return editor()->lexer()->color(
                    static_cast<int>(editor()->SendScintilla(CodeEditor::SCI_GETSTYLEAT, position)));
            };
            QVERIFY2(colorAt(editor()->length() - 1) == theme::colors().quiet
                         && colorAt(0) != theme::colors().quiet,
                     name);
        }
        edit("a.md", "text");
        Desktop::press(Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(editor()->text(), "<!-- text -->");
        editor()->setText("<!-- -->\n<!-- text -->  \n");
        editor()->selectAll();
        Desktop::press(Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(editor()->text(), "\ntext  \n");
    }

    void findsReplacesAndGoesToPlaces()
    {
        edit("words.txt", QString("é one\ntwo ONE\none").toUtf8());
        Desktop::press(Qt::Key_H, Qt::ControlModifier);
        Desktop::type("one");
        Desktop::press(Qt::Key_Return);
        QCOMPARE(desktop().read("Matches") + editor()->selectedText(), "2 of 3ONE");
        Desktop::press(Qt::Key_Tab);
        Desktop::type("\\1");
        Desktop::press(Qt::Key_Return);
        desktop().click("Regular expression");
        desktop().fill("Find", "o(n)e$");
        desktop().click("Replace all");
        QCOMPARE(editor()->text(), "é n\ntwo \\1\nn");
        editor()->undo();
        QCOMPARE(editor()->text(), "é one\ntwo \\1\none");

        Desktop::press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        desktop().fill("Find in files", "total >=");
        WAIT_FOR_EQUAL(desktop().column("Matches in files"), QStringList{"rules.py:2"});
        desktop().clickRow("Matches in files", 0);
        WAIT_UNTIL(desktop().read("Position").contains("Line 2, column 19"));
        Desktop::press(Qt::Key_G, Qt::ControlModifier);
        Desktop::type("1");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop().read("Position").contains("Line 1, column 1"));
    }

    void aChangeOnDiskReloadsACleanTabAndAsksAboutADirtyOne()
    {
        edit("a.txt", "one");
        QVERIFY(writeFile(m_project + "/a.txt", "two"));
        WAIT_FOR_EQUAL(editor()->text(), "two");
        Desktop::type("my ");
        QVERIFY(writeFile(m_project + "/a.txt", "three"));
        Desktop::press(Qt::Key_S, Qt::ControlModifier);
        VERIFY_CONTAINS(desktop().read("File problem"), "changed on disk");
        QCOMPARE(onDisk("a.txt"), "three");
        desktop().click("Load from disk");
        QCOMPARE(editor()->text(), "three");

        editor()->undo();
        QVERIFY(writeFile(m_project + "/a.txt", "four"));
        desktop().click("Save mine");
        QCOMPARE(onDisk("a.txt"), "my two");
        QVERIFY(QFile::remove(m_project + "/a.txt"));
        desktop().click("Save mine");
        QCOMPARE(onDisk("a.txt"), "my two");
    }

    void unsavedWorkIsThereAfterACrash()
    {
        edit("a.txt", "saved");
        Desktop::type("not ");
        // What is on the disk now is all that a killed program would leave.
        const QString drafts = m_folder->filePath("drafts");
        const auto written = [&] { return filesBelow(drafts).filter(".json"); };
        WAIT_UNTIL(written().size() == 1
                   && readFile(drafts + '/' + written().first())->contains("not saved"));
        openProject();
        QCOMPARE(editor()->text(), "not saved");
        VERIFY_CONTAINS(desktop().read("File problem"), "are back");

        m_desktop.reset();
        QVERIFY(writeFile(m_project + "/a.txt", "pulled meanwhile"));
        openProject();
        VERIFY_CONTAINS(desktop().read("File problem"), "changed on disk");
        QVERIFY(!desktop().window.close());
        desktop().click("Save and quit");
        WAIT_UNTIL(desktop().window.focusWidget() == desktop().get("Load from disk"));
        QVERIFY(!desktop().window.close());
        desktop().click("Discard them");
        WAIT_UNTIL(!desktop().window.isVisible());
        QCOMPARE(written(), QStringList());
        QCOMPARE(onDisk("a.txt"), "pulled meanwhile");
    }

    void quittingAsksAboutAProjectThatWasLeftUnsaved()
    {
        edit("a.txt", "saved");
        Desktop::type("not ");
        desktop().studio.opener.open("grid_world");
        WAIT_UNTIL(desktop().isReady());
        QVERIFY(!desktop().window.close());
        desktop().click("Quit anyway");
        WAIT_UNTIL(!desktop().window.isVisible());

        m_desktop.reset();
        m_desktop.emplace(m_folder->path());
        desktop().runCommand("reopen their env");
        WAIT_UNTIL(desktop().find("Editor"));
        QCOMPARE(editor()->text(), "not saved");
    }

    void aRecentProjectsWholeNameComesBeforeAPartOfAnother()
    {
        const QString project = writeCounterProject(m_folder->filePath("guess"));
        desktop().studio.opener.open(project);
        desktop().studio.opener.open(m_project);
        desktop().runCommand("guess");
        QCOMPARE(desktop().studio.openTarget.target()->location, project);
    }

    void aFileThatCannotBeSavedOrShownSaysSo()
    {
        edit("a.txt", "caf\xe9");
        editor()->append(" →");
        QVERIFY(QFile::setPermissions(m_project + "/a.txt", QFile::ReadOwner));
        Desktop::press(Qt::Key_W, Qt::ControlModifier);
        desktop().click("Save");
        WAIT_UNTIL(desktop().read("File problem").contains("read-only"));
        Desktop::activate(&desktop().window);
        QVERIFY(QFile::setPermissions(m_project + "/a.txt", QFile::ReadOwner | QFile::WriteOwner));
        Desktop::press(Qt::Key_S, Qt::ControlModifier);
        desktop().click("Save as UTF-8");
        QCOMPARE(QString(onDisk("a.txt")), "café →");

        edit("a.bin", QByteArray("\0\1", 2));
        VERIFY_CONTAINS(desktop().read("File problem"), "binary");
        Desktop::press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(onDisk("a.bin").size(), 2);
    }

    void filesAreMadeRenamedAndTrashed()
    {
        desktop().pick("File", {"New file…"});
        desktop().answer("File name", "lib/new.py");
        WAIT_UNTIL(editor()->hasFocus());
        Desktop::type("kept");
        desktop().get("Files")->setFocus();
        Desktop::press(Qt::Key_F2);
        desktop().answer("File name", "old.py");
        Desktop::press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(onDisk("lib/old.py") + onDisk("lib/new.py"), "kept(absent)");
        desktop().pick("File", {"Move the selected file to the trash"});
        QCOMPARE(desktop().tabs("Open files"), QStringList{"app.py"});
        QCOMPARE(readFile(qEnvironmentVariable("XDG_DATA_HOME") + "/Trash/files/old.py").value(), "kept");
    }

    void theManifestsFormKeepsCommentsOrderAndUnknownKeys()
    {
        edit("openenv.yaml",
             "# mine\r\ntasks: [easy]\r\nName: old # short\r\nvariables:\r\n  A: 1 # why\r\n  B: 2\r\n");
        VERIFY_CONTAINS(desktop().read("Other keys"), "tasks");
        desktop().fill("Name", "yes");
        desktop().fill("A", "0.5");
        desktop().click("Remove B");
        desktop().click("Add a variable");
        Desktop::type("NEW");
        desktop().fill("Value of the new variable", "a: b");
        desktop().fill("Port", "7860");
        Desktop::press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(onDisk("openenv.yaml"), "# mine\r\ntasks: [easy]\r\nName: \"yes\" # short\r\nvariables:\r\n "
                                         " A: 0.5 # why\r\n  NEW: \"a: b\"\r\nport: 7860\r\n");

        desktop().openTab("Both", "Way to edit");
        editor()->append("author: me");
        WAIT_FOR_EQUAL(desktop().read("Author"), "me");
        editor()->append(": [");
        WAIT_UNTIL(desktop().read("Manifest problem").contains("Line 8"));
    }

    void aSaveShowsTheChangeAndAnErrorOpensAtItsLine()
    {
        desktop().studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop().click("Trust and run");
        WAIT_UNTIL(desktop().isReady());
        desktop().step("{\"add\": 3, \"run\": \"print('hello')\"}");
        WAIT_FOR_EQUAL(desktop().column("Steps", 6), QStringList({"", "hello"}));
        desktop().click("Save as test");
        desktop().answer("Test name", "win");
        WAIT_FOR_EQUAL(desktop().read("Test episodes"), "Tests: 1 of 1 pass");

        desktop().goToFile("rules.py");
        editor()->replaceText(editor()->text().replace("1.0", "1.3"));
        Desktop::press(Qt::Key_S, Qt::ControlModifier);
        WAIT_FOR_EQUAL(desktop().read("Replay"),
                       "Restarted and replayed 1 step.\nFirst change at step 1: reward 1.0 → 1.3");
        QCOMPARE(desktop().column("Steps", 3).last(), "1.00 → 1.30");
        QVERIFY(editor()->hasFocus());
        desktop().click("Show");
        Desktop::press(Qt::Key_Escape);
        desktop().click("Accept");
        QVERIFY(onDisk("tests/episodes/win.jsonl").contains("\"reward\":1.3")
                && desktop().column("Problems").isEmpty());

        QVERIFY(replaceInFile(m_project + "/rules.py", "1.3", "-1.3"));
        WAIT_UNTIL(desktop().find("Accept"));
        desktop().click("Accept");
        VERIFY_CONTAINS(desktop().reply("Cancel"), "The last reward was 1.3, and is now -1.3.");
        VERIFY_CONTAINS(onDisk("tests/episodes/win.jsonl"), "\"reward\":1.3");

        desktop().goToFile("app.py");
        QVERIFY(replaceInFile(m_project + "/rules.py", "-1.3", "{}['bonus']"));
        WAIT_UNTIL(desktop().read("Traceback").contains("File \"rules.py\", line 2, in reward"));
        desktop().click("Play mode");
        VERIFY_CONTAINS(desktop().read("Project status"), "KeyError: 'bonus'\nrules.py:2");
        desktop().click("Show in the editor");
        QCOMPARE(editor()->currentLine(), 2);
        // annotation() of QScintilla 2.14.1 returns memory that it never fills.
        std::array<char, 256> note{};
        editor()->SendScintilla(QsciScintilla::SCI_ANNOTATIONGETTEXT, 1UL, static_cast<void *>(note.data()));
        QCOMPARE(note.data(), "KeyError: 'bonus'");
    }

    void theDialogWritesModelsFromItsTable()
    {
        desktop().studio.openTarget.host().setPython(TESTS_PYTHON);
        Desktop::press(Qt::Key_N, Qt::ControlModifier);
        Desktop::activate(desktop().get<QLineEdit>("Name")->window());
        Desktop::type("guess_env");
        desktop().fill("Create in", m_folder->path());
        desktop().choose("Template", "Python");
        desktop().click("Add an action field");
        Desktop::type("guess");
        desktop().fill("Minimum of field 1", "1");
        desktop().click("Add an observation field");
        Desktop::type("done");
        VERIFY_CONTAINS(desktop().read("New project problem"), "there already");
        desktop().fill("Name of field 2", "hint");
        desktop().fill("Choices of field 2", "low, high");
        desktop().click("Create");
        Desktop::activate(&desktop().window);
        WAIT_FOR_EQUAL(desktop().read("Test episodes"), "Tests: 1 of 1 pass");
        desktop().step("{\"guess\": 5}");
        QCOMPARE(desktop().shown("/observation/hint"), "\"low\"");
        QCOMPARE(desktop().tabs("Open files"), QStringList{"guess_env_environment.py"});
        VERIFY_CONTAINS(readText(m_folder->filePath("guess_env/models.py")).value(),
                        "guess: int = Field(ge=1)");
    }

    void leavingAProjectSaysThatUnsavedWorkIsKept()
    {
        edit("a.txt", "saved");
        Desktop::type("not ");
        desktop().studio.opener.open("grid_world");
        WAIT_UNTIL(desktop().read("Announcement").contains("changes to a.txt are kept"));
        desktop().studio.opener.open(m_project);
        QCOMPARE(editor()->text(), "not saved");
    }

    void aSaveThatLeavesTheEpisodeAloneSaysThat()
    {
        desktop().createProject("maze", m_folder->path());
        WAIT_UNTIL(desktop().isReady());
        desktop().click("Edit mode");
        QVERIFY(replaceInFile(m_folder->filePath("maze/level.yaml"), "bump: -0.1", "bump: -0.2"));
        WAIT_UNTIL(desktop().read("Replay").endsWith("This episode plays the same as before."));
    }

    void aColumnThatIsGivenMayLieInTheIndent()
    {
        edit("a.py", "if a:\n    b = 1\n");
        for (const auto &[place, column] : {std::pair("2:1", 1), std::pair("2", 5), std::pair("2:99", 10)}) {
            Desktop::press(Qt::Key_G, Qt::ControlModifier);
            Desktop::type(place);
            Desktop::press(Qt::Key_Return);
            WAIT_FOR_EQUAL(editor()->currentColumn(), column);
        }
    }
};

REGISTER_TEST(EditTest);

} // namespace es::testing

#include "edittest.moc"
