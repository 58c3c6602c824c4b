#include "tests/support/desktop.h"

#include "core/grid/leveldraft.h"
#include "widgets/editor/codeeditor.h"
#include "widgets/painter/levelcanvas.h"

#include <QTemporaryDir>

namespace es::testing {

class PainterTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Desktop> m_desktop;

    Desktop &desktop() { return *m_desktop; }
    CodeEditor *editor() { return desktop().window.findChild<CodeEditor *>(); }
    QString map()
    {
        return editor()
            ->text()
            .section("|\r\n", 1)
            .section("\r\nslip", 0, 0)
            .remove(' ')
            .replace("\r\n", "/");
    }

    void mouse(QTest::MouseAction action, grid::Position cell, Qt::MouseButton button = Qt::LeftButton)
    {
        const auto *canvas = desktop().get<LevelCanvas>("Map");
        QTest::mouseEvent(action, canvas->viewport(), action == QTest::MouseMove ? Qt::NoButton : button, {},
                          canvas->cellRect(cell).center().toPoint());
    }

    void drag(grid::Position from, grid::Position to, Qt::MouseButton button = Qt::LeftButton)
    {
        mouse(QTest::MousePress, from, button);
        mouse(QTest::MouseMove, to);
        mouse(QTest::MouseRelease, to, button);
    }

private slots:
    void init()
    {
        m_desktop.reset();
        m_folder.emplace();
        QVERIFY(writeFile(m_folder->filePath("mine.yaml"),
                          "# Mine\r\nmap: |\r\n  S...\r\n  ....\r\n  ...G\r\nslip: 0 # none\r\n"));
        m_desktop.emplace(m_folder->path(), m_folder->filePath("mine.yaml"));
        WAIT_UNTIL(desktop().isReady());
        desktop().click("Edit mode");
        QCoreApplication::processEvents();
    }

    void eachToolPaintsAndEachStrokeIsOneUndo()
    {
        drag({0, 1}, {1, 1});
        QCOMPARE(map(), "S#../.#../...G");
        desktop().click("Rectangle");
        desktop().click("Pick-up");
        drag({1, 3}, {0, 2});
        QCOMPARE(map(), "S#oo/.#oo/...G");
        Desktop::press(Qt::Key_F);
        Desktop::press(Qt::Key_3);
        drag({0, 2}, {0, 2});
        QCOMPARE(map(), "S#~~/.#~~/...G");
        desktop().click("Erase");
        drag({0, 0}, {0, 2});
        drag({1, 3}, {1, 3}, Qt::RightButton);
        QCOMPARE(map(), "S..~/.#~./...G");
        for (const char *earlier :
             {"S..~/.#~~/...G", "S#~~/.#~~/...G", "S#oo/.#oo/...G", "S#../.#../...G", "S.../..../...G"}) {
            Desktop::press(Qt::Key_Z, Qt::ControlModifier);
            QCOMPARE(map(), earlier);
        }
        QCOMPARE(desktop().tabs("Open files"), QStringList{"mine.yaml"});
    }

    void theVerdictWarnsIfLosingPaysMore()
    {
        desktop().window.findChild<CodeEditor *>()->replaceText(
            "map: [~S...G]\nrewards: {step: -1, bump: -1, hazard: -1}");
        WAIT_FOR_EQUAL(
            desktop().read("Level verdict"),
            "Winning does not pay: the best play ends at row 0, column 0.\nThe best play returns -1.00.");
    }

    void theVerdictFollowsTheBrushBeforeItIsLifted()
    {
        WAIT_FOR_EQUAL(desktop().read("Level verdict"),
                       "The goal can be reached in 5 steps.\nThe best play returns 0.60.");
        mouse(QTest::MousePress, {0, 2});
        mouse(QTest::MouseMove, {2, 2});
        VERIFY_CONTAINS(desktop().read("Level verdict"), "cannot be reached");
        Desktop::press(Qt::Key_Escape);
        mouse(QTest::MouseRelease, {2, 2});
        QCOMPARE(map(), "S.../..../...G");
        WAIT_FOR_EQUAL(desktop().read("Map"), "Row 2, column 2: floor, value 1.00, best move RIGHT");
    }

    void rulesSizeAndMazesGoIntoTheTextAndASavePlaysThem()
    {
        desktop().click("Rules");
        desktop().fill("Reward of Goal", "5");
        desktop().get("Rows")->setFocus();
        desktop().fill("Reward of Goal", "0,5");
        desktop().fill("Columns", "1");
        Desktop::press(Qt::Key_Return);
        Desktop::press(Qt::Key_Z, Qt::ControlModifier);
        WAIT_FOR_EQUAL(desktop().read("Columns") + desktop().read("Reward of Goal"), "45");
        desktop().fill("Columns", "2");
        Desktop::press(Qt::Key_Return);
        desktop().click("Goal");
        desktop().get("Map")->setFocus();
        Desktop::press(Qt::Key_Right);
        Desktop::press(Qt::Key_Space);
        Desktop::press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(readFile(m_folder->filePath("mine.yaml")).value(),
                 "# Mine\r\nmap: |\r\n  SG\r\n  ..\r\n  ..\r\nslip: 0 # none\r\nrewards:\r\n  goal: 5.0\r\n");
        WAIT_UNTIL(desktop().isReady());
        Desktop::press(Qt::Key_F6);
        Desktop::press(Qt::Key_F6);
        Desktop::press(Qt::Key_Right);
        WAIT_FOR_EQUAL(desktop().shown("/reward"), "5.0");

        desktop().fill("Columns", "7");
        desktop().fill("Maze seed", "4");
        Desktop::press(Qt::Key_Return);
        QCOMPARE(map() + '/', generateMaze(3, 7, 4).mapText().replace('\n', '/'));
        desktop().pick("Add a tile", {"pickup"});
        desktop().fill("Reward of pickup a", "2");
        VERIFY_CONTAINS(editor()->text(), "tiles:\r\n  a: {kind: pickup, reward: 2.0}");
    }

    void thePictureFollowsTheTextAndRestsWhileThatIsWrong()
    {
        desktop().openTab("Both", "Way to edit");
        editor()->replaceText(editor()->text().replace("...G", "..?G"));
        WAIT_UNTIL(desktop().read("Level verdict").contains("unknown symbol \"?\" at column 3.\nLine 5"));
        drag({1, 1}, {1, 1});
        QCOMPARE(map(), "S.../..../..?G");
        editor()->replaceText(editor()->text().replace("..?G", "G..."));
        WAIT_UNTIL(desktop().read("Level verdict").contains("in 2 steps"));
    }

    void theCursorShowsWhetherTheMapHasTheKeyboard()
    {
        auto *canvas = desktop().get<LevelCanvas>("Map");
        canvas->setAttribute(Qt::WA_UnderMouse);
        canvas->setFocus();
        const QImage focused = canvas->viewport()->grab().toImage();
        canvas->clearFocus();
        QVERIFY(canvas->viewport()->grab().toImage() != focused);
    }
};

REGISTER_TEST(PainterTest);

} // namespace es::testing

#include "paintertest.moc"
