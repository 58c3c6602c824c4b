#include "tests/support/desktop.h"
#include "tests/support/projects.h"

#include "core/base/platform.h"
#include "widgets/editor/codeeditor.h"

#include <QTemporaryDir>
#include <QToolTip>

namespace es::testing {

class AssistTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Desktop> m_desktop;
    QString m_project;

    Desktop &desktop() { return *m_desktop; }
    CodeEditor *editor() { return desktop().get<CodeEditor>("Editor"); }
    LanguageClient *client()
    {
        return desktop().studio.assist.server().clientFor(*desktop().studio.documents.current());
    }
    QString problems() { return desktop().column("Problems", 1).join('\n'); }
    QString log()
    {
        return mapped(desktop().studio.openTarget.log().lines(), &RunLog::Line::text).join('\n');
    }

    void edit(const QString &name, const QByteArray &content)
    {
        QVERIFY(writeFile(m_project + '/' + name, content));
        desktop().goToFile(name);
        editor()->goTo(editor()->lines());
    }

    void trust()
    {
        desktop().click("Trust and run");
        WAIT_UNTIL(desktop().isReady());
    }

    void editWithServer(const QString &name, const QByteArray &content)
    {
        edit(name, content);
        trust();
        WAIT_UNTIL(client());
        editor()->setFocus();
    }

private slots:
    void init()
    {
        m_desktop.reset();
        m_folder.emplace();
        m_project = writeCounterProject(m_folder->filePath("their env é"));
        m_desktop.emplace(m_folder->path());
        desktop().studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop().studio.opener.open(m_project);
    }

    void cleanup() { m_desktop.reset(); }

    void nothingStartsBeforeTrust()
    {
        edit("extra.py", "x=1\n");
        desktop().studio.assist.server().setEnabled(true);
        QVERIFY(!desktop().studio.assist.server().findChild<QProcess *>());
        for (const auto &[key, modifiers] : {std::pair(Qt::Key_I, Qt::ControlModifier | Qt::ShiftModifier),
                                             {Qt::Key_F5, Qt::ControlModifier | Qt::NoModifier}}) {
            if (auto *announcement = desktop().find<QLabel>("Announcement"))
                announcement->clear();
            Desktop::press(key, modifiers);
            WAIT_FOR_EQUAL(desktop().read("Announcement"), "Trust the project first.");
        }
    }

    void typingCompletesAndShowsErrorsAndSignatures()
    {
        editWithServer("extra.py",
                       "import os\r\nfrom fastapi import FastAPI\r\nfrom rules import reward\r\n'😀'; ");
        Desktop::press(Qt::Key_End);
        Desktop::type("os.pathse");
        WAIT_UNTIL(editor()->isListActive());
        Desktop::type("\t\rFastAPI().add_middlew");
        WAIT_UNTIL(editor()->isListActive());
        Desktop::type("\t\rreward(");
        WAIT_UNTIL(editor()->isCallTipActive());
        QVERIFY2(editor()->text().endsWith("os.pathsep\r\nFastAPI().add_middleware\r\nreward("),
                 qPrintable(editor()->text()));
        WAIT_UNTIL(desktop().column("Problems").contains("✕"));
        Desktop::type("1 + nowhere)");
        WAIT_FOR_EQUAL(problems(), "Name `nowhere` used when not defined");
        QCOMPARE(editor()->markersAtLine(5), 1U << CodeEditor::ErrorMark);
        VERIFY_CONTAINS(editor()->messagesAt({6, 14}), "nowhere");
        QCOMPARE(editor()->messagesAt({6, 2}) + editor()->annotation(5), "");
        Desktop::press(Qt::Key_W, Qt::ControlModifier);
        desktop().reply("Discard them");
        WAIT_FOR_EQUAL(problems(), "");
    }

    void typesAreDoubtedOnlyOnNewLines()
    {
        editWithServer("extra.py", "import os\nos.set_later\n");
        Desktop::type("os.misspelt ");
        WAIT_FOR_EQUAL(problems(), "Module `os` has no member `misspelt`");
    }

    void aCallThatLacksAnArgumentIsShownOnAnyLine()
    {
        editWithServer("extra.py", "import rules\nrules.reward()\n");
        WAIT_FOR_EQUAL(problems(),
                       "No argument provided for required parameter `total` of function `reward`");
    }

    void anUnsavedEditIsSeenByTheFilesThatImportIt()
    {
        editWithServer("extra.py", "import rules\n");
        Desktop::type("rules.bonus ");
        WAIT_FOR_EQUAL(problems(), "Module `rules` has no member `bonus`");
        desktop().goToFile("rules.py");
        editor()->append("\nbonus = 1\n");
        WAIT_FOR_EQUAL(problems(), "");
        Desktop::press(Qt::Key_W, Qt::ControlModifier);
        desktop().reply("Discard them");
        WAIT_FOR_EQUAL(problems(), "Module `rules` has no member `bonus`");
    }

    void aNameIsDescribedFollowedAndRenamed()
    {
        editWithServer("extra.py", "import rules\nrules.reward(3)\ngetattr(rules, 'reward')\n");
        editor()->goTo(2, 9);
        // A real Ctrl+I has the text of a tab.
        QTest::sendKeyEvent(QTest::Click, editor(), Qt::Key_I, '\t', Qt::ControlModifier);
        WAIT_UNTIL(editor()->isCallTipActive());
        Desktop::press(Qt::Key_Escape);
        const QPoint point = editor()->screenPointOf({2, 9}) + QPoint(2, 2);
        QHelpEvent resting(QEvent::ToolTip, editor()->viewport()->mapFromGlobal(point), point);
        QCoreApplication::sendEvent(editor()->viewport(), &resting);
        WAIT_UNTIL(QToolTip::text().contains("def reward(total)"));
        Desktop::press(Qt::Key_F12);
        WAIT_FOR_EQUAL(desktop().studio.documents.current()->path(), m_project + "/rules.py");
        QCOMPARE(editor()->currentColumn(), 5);
        Desktop::press(Qt::Key_F2);
        desktop().answer("New name", "score");
        WAIT_FOR_EQUAL(desktop().read("Announcement"),
                       "Renamed reward in 3 files, which are not saved yet. Ctrl+Alt+S saves all. The old "
                       "name is still on 2 lines.");
        const QMap<QString, QString> texts = desktop().studio.documents.unsavedTexts();
        VERIFY_CONTAINS(texts[m_project + "/app.py"], "'reward': score(app.total)");
        VERIFY_CONTAINS(texts[m_project + "/extra.py"], "rules.score(3)");
        QCOMPARE(readFile(m_project + "/rules.py").value(), counterRules);
    }

    void aRenameToATakenNameSaysSo()
    {
        editWithServer("extra.py", "def grade(answer, expected):\n    return answer == expected\n");
        editor()->goTo(1, 20);
        Desktop::press(Qt::Key_F2);
        desktop().answer("New name", "answer");
        const QString clash = "Check for a clash: answer was already in 2 places.";
        WAIT_UNTIL(desktop().read("Announcement").contains(clash));
        VERIFY_CONTAINS(desktop().get("Announcement")->toolTip(), clash);
    }

    void aLargeUnsavedFileStopsARename()
    {
        editWithServer("extra.py", "import rules\nrules.reward(3)\n");
        Documents &documents = desktop().studio.documents;
        Document &large = *documents.current();
        large.setText(QString(LanguageServer::longestText, '#') + '\n' + large.text());
        documents.open(m_project + "/rules.py");
        editor()->goTo(static_cast<int>(editor()->text().section("def reward", 0, 0).count('\n')) + 1, 6);
        editor()->setFocus();
        Desktop::press(Qt::Key_F2);
        desktop().answer("New name", "score");
        WAIT_UNTIL(desktop().read("Announcement").contains("extra.py is too large to be read unsaved"));
        QCOMPARE(documents.unsavedTexts().size(), 1);
    }

    void aTemplateHasNoFalseAlarmAndIsRenamedAcrossItsPackage()
    {
        desktop().createProject("sums", m_folder->path(), "Tasks");
        WAIT_UNTIL(desktop().isReady());
        desktop().click("Edit mode");
        for (const char *name :
             {"sums_environment.py", "server/app.py", "rubrics.py", "scored_tools.py", "calculator.py"})
            desktop().goToFile(name);
        WAIT_UNTIL(client());
        const QString text = editor()->text();
        editor()->goTo(static_cast<int>(text.left(text.indexOf("def calculated")).count('\n')) + 1, 6);
        Desktop::press(Qt::Key_F2);
        const QString before = desktop().read("Announcement");
        desktop().answer("New name", "worked_out");
        WAIT_UNTIL(!desktop().read("Announcement").isEmpty() && desktop().read("Announcement") != before);
        VERIFY_CONTAINS(desktop().read("Announcement"), "Renamed calculated in 2 files");
        // Once this mistake is listed, every open file has been checked.
        editor()->append("nowhere\n");
        WAIT_UNTIL(problems().contains("nowhere"));
        QCOMPARE(problems(), "Name `nowhere` used when not defined");
    }

    void ruffFormatsByTheProjectsSettingsAsOneUndo()
    {
        QVERIFY(writeFile(m_project + "/ruff.toml", "[format]\nquote-style = \"single\"\n"));
        editWithServer("extra.py", "x=\"é\"\r\ny = [1,2]\r\n");
        Desktop::press(Qt::Key_I, Qt::ControlModifier | Qt::ShiftModifier);
        WAIT_FOR_EQUAL(editor()->text(), "x = 'é'\r\ny = [1, 2]\r\n");
        Desktop::press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(editor()->text(), "x=\"é\"\r\ny = [1,2]\r\n");
    }

    void theEditorOutlivesTheServer()
    {
        editWithServer("extra.py", "remember = 1\n");
        for (int death = 0; death < 4; ++death) {
            WAIT_UNTIL(client());
            platform::terminateProcess(client()->processId());
            WAIT_UNTIL(!client());
        }
        VERIFY_CONTAINS(desktop().read("Toolchain"), "No language server");
        VERIFY_CONTAINS(log(), "ty has stopped");
        Desktop::type("rem\t");
        QCOMPARE(editor()->text(), "remember = 1\nremember");
    }

    void theManifestAndTaskFilesAreCheckedAsTheyAreTyped()
    {
        desktop().goToFile("openenv.yaml");
        desktop().openTab("Text", "Way to edit");
        editor()->insertAt("envstudio:\n  workers: many\n", editor()->lines() - 1, 0);
        WAIT_UNTIL(problems().contains("The workers should be auto"));
        QCOMPARE(editor()->markersAtLine(2), 1U << CodeEditor::ErrorMark);
        editor()->undo();
        WAIT_FOR_EQUAL(problems(), "");

        QVERIFY(writeFile(
            m_project + "/tasks.csv",
            "\xef\xbb\xbfid;question;answer\r\na;\"Two; and\r\ntwo\";4\r\nb;Three;3\r\na;Again;0\r\n"));
        desktop().goToFile("tasks.csv");
        WAIT_FOR_EQUAL(desktop().column("Rows", 2), QStringList({"Two; and two", "Three", "Again"}));
        WAIT_FOR_EQUAL(problems(), "The task at tasks.csv:2 has the id a too.");
        desktop().fill("Search the rows", "THREE b");
        QCOMPARE(desktop().read("Row count"), "1 of 3 rows");
        desktop().get("Rows")->setFocus();
        Desktop::press(Qt::Key_Home);
        Desktop::press(Qt::Key_Return);
        QCOMPARE(editor()->currentLine(), 4);
        Desktop::type("\"");
        WAIT_FOR_EQUAL(problems(), "A quote in this row is never closed.");
        editor()->undo();
        QVERIFY(writeFile(m_project + "/tasks.jsonl", "{\"answer\": 1}\n{\"anwser\": 2}\n{\"answer\": 3}\n"));
        desktop().goToFile("tasks.jsonl");
        WAIT_UNTIL(problems().contains("Every other task has the field answer."));
    }

    void aLevelIsCheckedAsItIsTypedAndShownBesideItsText()
    {
        desktop().createProject("maze", m_folder->path());
        WAIT_UNTIL(desktop().isReady());
        desktop().click("Edit mode");
        QVERIFY(desktop().get("Grid"));
        desktop().goToFile("level.yaml");
        desktop().openTab("Text", "Way to edit");
        editor()->append("slipp: 0.1\n");
        WAIT_UNTIL(problems().contains("slipp"));
        QCOMPARE(desktop().column("Problems", 2),
                 QStringList(compose("level.yaml:%1", editor()->lines() - 1)));
    }

    void checksFindingsAreListedAndMarked()
    {
        edit("extra.py", "import os\nKEY = 'hf_" + QByteArray("aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3h") + "'\n");
        desktop().studio.check.readFilesSoon();
        WAIT_UNTIL(desktop().column("Problems", 2).contains("extra.py:2"));
        VERIFY_CONTAINS(problems(), "Check: ");
        QVERIFY(editor()->markersAtLine(1) != 0);
    }

    void aScriptAndTheTestsRunIntoTheLog()
    {
        QVERIFY(writeFile(m_project + "/test_rules.py",
                          "from rules import reward\ndef test_it():\n    assert reward(3) == 2\n"));
        edit("tools/try.py",
             "import sys, time\nfrom rules import reward\nprint('It gives', reward(3))\ntime.sleep(600)\n");
        trust();
        editor()->setFocus();
        Desktop::press(Qt::Key_F5, Qt::ControlModifier);
        WAIT_UNTIL(desktop().column("Log", 1).contains("It gives 1.0"));
        Desktop::press(Qt::Key_Period, Qt::ControlModifier);
        WAIT_FOR_EQUAL(desktop().read("Announcement"), "try.py was stopped.");
        desktop().pickFromMenuBar({"Run", "Run the project's tests with pytest"});
        WAIT_FOR_EQUAL(desktop().read("Announcement"), "pytest has ended with code 1.");
        VERIFY_CONTAINS(log(), "assert 1.0 == 2");
        QCOMPARE(filesBelow(m_project),
                 QStringList({"app.py", "openenv.yaml", "rules.py", "test_rules.py", "tools/try.py"}));
    }
};

REGISTER_TEST(AssistTest);

} // namespace es::testing

#include "assisttest.moc"
