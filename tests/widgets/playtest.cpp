#include "tests/support/desktop.h"
#include "tests/support/network.h"

#include "widgets/play/steptable.h"
#include "widgets/views/gridview.h"
#include "widgets/views/valuetreemodel.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QTabBar>

namespace es::testing {

class PlayTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    /// The colour on screen in a cell, `across` and `down` being fractions of it.
    static QColor colorIn(const Desktop &desktop, grid::Position cell, double across = 0.5, double down = 0.5)
    {
        auto *view = desktop.get<GridView>("Grid");
        const QRectF bounds = view->cellRect(cell);
        const QPointF point = bounds.topLeft() + QPointF(across, down) * bounds.width();
        return view->grab().toImage().pixelColor((point * view->devicePixelRatio()).toPoint());
    }

    static void pressAll(std::initializer_list<Qt::Key> keys)
    {
        for (const Qt::Key key : keys)
            Desktop::press(key);
    }

private slots:
    void init() { m_folder.emplace(); }

    void gridWorldIsWonWithTheArrowKeys()
    {
        Desktop desktop(m_folder->path());
        desktop.click("Grid World");
        WAIT_UNTIL(desktop.isReady());
        for (const char *view : {"Steps", "Observation", "State"})
            new QAbstractItemModelTester(desktop.get<QAbstractItemView>(view)->model(), &desktop.window);
        QCOMPARE(colorIn(desktop, {0, 0}), theme::colors().accent);

        pressAll({Qt::Key_Down, Qt::Key_Down});
        WAIT_FOR_EQUAL(desktop.read("Step"), "2");
        QCOMPARE(colorIn(desktop, {2, 0}), theme::colors().accent);
        QVERIFY2(colorIn(desktop, {1, 0}) != theme::colors().floor, "the trail is drawn");
        QCOMPARE(colorIn(desktop, {0, 1}), theme::colors().floor);
        QCOMPARE(desktop.column("Observation", 0, Qt::AccessibleTextRole),
                 QStringList({"x: 2, was 1", "y: 0", "message: \"Keep going\""}));
        QCOMPARE(desktop.column("State", 0, ValueTreeModel::ChangedRole),
                 QStringList({"false", "true", "true", "false", "false"}));
        QCOMPARE(desktop.read("Episode status"), "(hidden)");

        pressAll({Qt::Key_Down, Qt::Key_Down, Qt::Key_Right, Qt::Key_Right, Qt::Key_Right});
        desktop.click("Move right");
        WAIT_FOR_EQUAL(desktop.read("Episode status"), "Episode over after 8 steps, with a return of 0.30");
        QCOMPARE(desktop.column("Steps", StepTable::Return).last(), "0.30");
        QVERIFY(!desktop.get("Move up")->isEnabled());

        desktop.click("Play again");
        WAIT_FOR_EQUAL(desktop.column("Steps").size(), 1);
        Desktop::press(Qt::Key_Right);
        WAIT_FOR_EQUAL(desktop.column("Steps", StepTable::Action).last(), "RIGHT");
    }

    void visitsAndEarlierStepsCanBeLookedAt()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        WAIT_UNTIL(desktop.isReady());
        pressAll({Qt::Key_Up, Qt::Key_Up, Qt::Key_Right});
        WAIT_FOR_EQUAL(desktop.read("Step"), "3");

        Desktop::press(Qt::Key_2, Qt::AltModifier);
        QCOMPARE(colorIn(desktop, {0, 0}, 0.2, 0.2), theme::colors().primary);
        const QColor once = colorIn(desktop, {0, 1}, 0.2, 0.2);
        QVERIFY(once != theme::colors().primary && once != theme::colors().floor);
        QCOMPARE(colorIn(desktop, {1, 1}, 0.2, 0.2), theme::colors().floor);

        Desktop::press(Qt::Key_PageUp);
        QCOMPARE(desktop.read("Return"), "-0.20");
        VERIFY_CONTAINS(desktop.read("Episode status"), "Looking back at step 2");
        VERIFY_CONTAINS(desktop.read("Grid"), "row 0, column 0");
        auto *table = desktop.get<QAbstractItemView>("Steps");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(1, 1)).center());
        QCOMPARE(desktop.read("Step"), "1");
        QWidget *plot = desktop.get("Reward plot")->findChild<QWidget *>();
        QTest::mouseClick(plot, Qt::LeftButton, {}, QPoint(plot->width() - 10, 30));
        QCOMPARE(desktop.read("Step"), "3");

        Desktop::press(Qt::Key_4, Qt::AltModifier);
        VERIFY_CONTAINS(desktop.get<QPlainTextEdit>("Raw JSON")->toPlainText(), R"("action": "RIGHT")");
    }

    void arrowKeysInAFieldDoNotPlay()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        WAIT_UNTIL(desktop.isReady());
        desktop.fill("Seed", "42");
        pressAll({Qt::Key_Down, Qt::Key_Left});
        QVERIFY(desktop.isReady());
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.isReady());
        Desktop::press(Qt::Key_Right);
        WAIT_FOR_EQUAL(desktop.column("Steps", StepTable::Action), QStringList({"reset, seed 42", "RIGHT"}));

        desktop.fill("Seed", "-1");
        desktop.click("Reset");
        VERIFY_CONTAINS(desktop.read("Reset problem"), "A seed is a whole number");
        desktop.unfoldJson();
        desktop.fill("Action as JSON", R"({"action": "up"})");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.read("Action problem").contains("Input should be 'UP'"));
        QCOMPARE(desktop.read("Step"), "1");
    }

    void aMisspeltResetArgumentIsNamed()
    {
        Desktop desktop(m_folder->path(), "number_guessing");
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Reset arguments");
        desktop.fill("Reset arguments as JSON", R"({"max_valeu": 3})");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.read("Reset problem").contains(R"(Did you mean "max_value"?)"));
        desktop.fill("Reset arguments as JSON", R"({"max_value": 3})");
        Desktop::press(Qt::Key_Return);
        WAIT_FOR_EQUAL(desktop.read("Reset problem"), "(hidden)");
    }

    void numberGuessingIsPlayedFromItsForms()
    {
        Desktop desktop(m_folder->path(), "number_guessing");
        WAIT_UNTIL(desktop.isReady());
        desktop.click("Reset arguments");
        desktop.fill("min_value", "7");
        desktop.fill("max_value", "3");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.read("Reset problem").contains("min_value must not be greater"));
        QVERIFY(desktop.get("max_value")->hasFocus());
        desktop.fill("max_value", "7");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.isReady());

        Desktop::type("seven");
        Desktop::press(Qt::Key_Return);
        VERIFY_CONTAINS(desktop.read("Action problem"), "guess: Input should be a valid integer");
        Desktop::type("9");
        desktop.unfoldJson();
        QCOMPARE(desktop.read("Action as JSON"), R"({"guess":9})");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.read("Summary").contains("too_high"));
        QCOMPARE(desktop.read("Action problem"), "(hidden)");
        Desktop::type("7");
        desktop.click("Step");
        WAIT_FOR_EQUAL(desktop.read("Episode status"), "Episode over after 2 steps, with a return of 1.00");
        QVERIFY(desktop.column("State").contains("target_number"));
    }

    void aToolIsPickedAndItsTextStaysText()
    {
        Desktop desktop(m_folder->path(), "echo");
        WAIT_UNTIL(desktop.isReady());
        QTest::keyClick(desktop.get("Tool"), Qt::Key_Down);
        desktop.fill("message", "<b>12</b>");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.read("Transcript").contains(") message <b>12</b> length 9"));
        VERIFY_CONTAINS(desktop.column("Steps", StepTable::Action, Qt::ToolTipRole).last(), "&lt;b&gt;12");
        for (const QLabel *label : desktop.window.findChildren<QLabel *>())
            QVERIFY(label->textFormat() == Qt::PlainText || label->text().isEmpty());
    }

    void theFieldThatHasTheKeyboardStaysInSight()
    {
        Desktop desktop(m_folder->path(), "echo");
        desktop.window.resize(1280, 660);
        WAIT_UNTIL(desktop.isReady());
        const QWidget *field = desktop.get("message");
        const auto isWhole = [field] { return field->visibleRegion().boundingRect() == field->rect(); };
        WAIT_UNTIL(field->hasFocus() && isWhole());
        desktop.step();
        WAIT_UNTIL(desktop.find("Action problem") || desktop.studio.timeline.turnCount() == 2);
        WAIT_UNTIL(isWhole());
    }

    void aServerIsPlayedUntilItGoes()
    {
        auto server = startServer(probeEnvironment());
        Desktop desktop(m_folder->path());
        Desktop::press(Qt::Key_L, Qt::ControlModifier);
        Desktop::type(server->url().toString() + "/web");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.isReady());

        QTest::keyClick(desktop.get("flag"), Qt::Key_End);
        desktop.fill("numbers", "[1, 2]");
        desktop.fill("word", "123");
        Desktop::press(Qt::Key_Return);
        WAIT_FOR_EQUAL(desktop.read("Step"), "1");
        QCOMPARE(jsonText(desktop.studio.play.episode()->turn(1).input),
                 R"({"flag":true,"word":"123","numbers":[1,2]})");

        server.reset();
        WAIT_UNTIL(desktop.read("Environment problem").contains("was closed"));
        VERIFY_CONTAINS(desktop.read("Status"), "Stopped");
        QCOMPARE(desktop.column("Steps").size(), 2);
        desktop.click("Start a new episode");
        WAIT_UNTIL(desktop.read("Environment problem").contains("cannot be reached"));
    }

    void aSlowStepShowsAndIsNotTakenTwice()
    {
        const auto server = startServer(probeEnvironment(), {.maxSessions = 1});
        const Gate gate;
        Desktop desktop(m_folder->path(), server->url().toString());
        WAIT_UNTIL(desktop.isReady());
        desktop.unfoldJson();
        desktop.fill("Action as JSON", jsonText(gate.action()));
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.read("Episode status").startsWith("Waiting"));
        Desktop::press(Qt::Key_Return);
        gate.open();
        WAIT_UNTIL(desktop.isReady());
        QCOMPARE(desktop.read("Step"), "1");

        desktop.runCommand("disconnect");
        WAIT_FOR_EQUAL(server->sessionCount(), 0);
        desktop.click("Start a new episode");
        WAIT_FOR_EQUAL(desktop.read("Step"), "0");
    }

    void otherProgramsReachWhatIsOnScreen()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        WAIT_UNTIL(desktop.isReady());
        QWebSocket trainer;
        trainer.setProxy(QNetworkProxy::NoProxy);
        trainer.open(QUrl(desktop.read("URL").replace("http", "ws") + "/ws"));
        WAIT_FOR_EQUAL(desktop.read("Clients"), "1 client connected");
        desktop.pick("Use from code", {"Copy client code"});
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(),
                        compose("base_url=\"%1\"", desktop.read("URL")));
    }

    void theLargestLevelIsDrawn()
    {
        const QString row = "  " + QString(512, '#') + '\n';
        QVERIFY(writeFile(m_folder->filePath("big.yaml"),
                          ("map: |\n  S" + QString(511, '.') + '\n' + row.repeated(511)).toUtf8()));
        Desktop desktop(m_folder->path(), m_folder->filePath("big.yaml"));
        WAIT_UNTIL(desktop.isReady());
        Desktop::press(Qt::Key_Right);
        WAIT_UNTIL(
            desktop.read("Grid").contains("512 rows and 512 columns. The agent is at row 0, column 1"));
        QCOMPARE(colorIn(desktop, {300, 300}), theme::colors().wall);
    }
};

REGISTER_TEST(PlayTest);

} // namespace es::testing

#include "playtest.moc"
