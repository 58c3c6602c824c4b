#include "tests/support/zoodesktop.h"

#include "widgets/views/mapview.h"

#include <QImageReader>

namespace es::testing {

class MapTest : public QObject, public ZooDesktop
{
    Q_OBJECT

    MapView *map() const { return m_desktop->get<MapView>("Map"); }

    void clickPlace(const QPointF &place) const
    {
        QTest::mouseClick(map(), Qt::LeftButton, {}, map()->pointOf(place).toPoint());
    }

    void move(Qt::Key key) const
    {
        Desktop::press(key);
        std::ignore = waitFor([this] { return !m_desktop->studio.play.isBusy() && !map()->isConverting(); });
    }

    QString stepCells(int row) const
    {
        QStringList cells;
        for (int column = 0; column < m_desktop->get<QAbstractItemView>("Steps")->model()->columnCount();
             ++column)
            cells << m_desktop->column("Steps", column).value(row);
        return cells.join('|');
    }

private slots:
    void init() { m_folder.emplace(); }
    void cleanup() { m_desktop.reset(); }

    void keysMoveTheFirstVehicleUntilAClickChoosesAnother()
    {
        Desktop &desktop = open("drones");
        WAIT_FOR_EQUAL(desktop.read("Goal of the episode"),
                       "Deliver both parcels, and stay out of the no-fly zone.");
        QCOMPARE(desktop.read("Action as JSON"), "(hidden)");
        move(Qt::Key_Right);
        clickPlace({9, 4});
        QCOMPARE(desktop.studio.timeline.selection(), "/observation/drones/1");
        move(Qt::Key_Up);
        VERIFY_CONTAINS(desktop.read("Map"), "drones: d0 at (1, 1), d1 at (9, 3).");
        QCOMPARE(map()->scene().trail.size(), 2U);
        VERIFY_CONTAINS(stepCells(2), "d1 north|drones[d1].y 4 → 3, battery 100 → 98");
    }

    void aClickOnACellFillsItsPlace()
    {
        Desktop &desktop = open("keyed_things");
        WAIT_UNTIL(desktop.read("Map").contains("robots"));
        clickPlace({3, 1});
        desktop.step();
        QCOMPARE(jsonText(desktop.studio.timeline.shown().input), R"({"speed":"slow","x":3,"y":1})");
    }

    void aFailedStepGetsARowAndItsBannerEnds()
    {
        Desktop &desktop = open("drones");
        desktop.step(R"({"drone_id":"d7","action":"east"})");
        VERIFY_CONTAINS(desktop.read("Action problem"), "d7");
        VERIFY_CONTAINS(stepCells(1), "The environment failed");
        desktop.step(R"({"drone_id":"d0","action":"east"})");
        QCOMPARE(desktop.read("Action problem"), "(hidden)");
        QCOMPARE(desktop.column("Steps"), QStringList({"0", "✕", "1"}));
    }

    void anEarlierTurnTellsWhichWayTheGridRuns()
    {
        Desktop &desktop = open("grid_underneath");
        desktop.step(R"({"go":"right"})");
        desktop.step(R"({"go":"right"})");
        // With no word of direction to go by, and opened at a turn that fits both readings.
        const auto episode = std::make_shared<Episode>();
        for (int index = 0; index < 3; ++index) {
            Turn turn = desktop.studio.timeline.episode()->turn(index);
            turn.input = Json::object();
            episode->append(turn);
        }
        QVERIFY(!MapReader(episode, {}, {}).sceneAt(2, episode->turn(2), {}).firstIsRow);
    }

    void fittingUndoesAZoom()
    {
        Desktop &desktop = open("drones");
        WAIT_UNTIL(desktop.read("Map").contains("drones"));
        const auto cellWidth = [this] {
            return qRound(map()->pointOf({10, 0}).x() - map()->pointOf({0, 0}).x());
        };
        const int before = cellWidth();
        desktop.runCommand("Zoom in on the map");
        QVERIFY(std::abs(cellWidth() - before * 1.5) < 2);
        desktop.runCommand("Fit the whole map");
        QCOMPARE(cellWidth(), before);
    }

    void twoViewsStandSideBySide()
    {
        open("drones").runCommand("Split view");
        m_desktop->openTab("parcels", "Second view");
        QVERIFY(m_desktop->find("Map"));
        WAIT_FOR_EQUAL(m_desktop->column("Records"), QStringList({"p0", "p1"}));
        QVERIFY(open("drones").find("Second view"));
    }

    void anEpisodeBecomesAnAnimation()
    {
        Desktop &desktop = open("drones");
        move(Qt::Key_Right);
        move(Qt::Key_Down);
        const QString path = m_folder->filePath("flight é.gif");
        desktop.runCommand("Export the episode as an animation");
        desktop.chooseFile(path);
        WAIT_UNTIL(QFile::exists(path));
        QImageReader animation(path);
        QCOMPARE(animation.imageCount(), 3);
        const QImage first = animation.read();
        QVERIFY(!first.isNull() && first != animation.read());
    }

    void correctionsTravelInTheManifest()
    {
        const QString project = m_folder->filePath("maze");
        {
            Desktop desktop(m_folder->filePath("mine"));
            desktop.createProject("maze", m_folder->path());
            WAIT_UNTIL(desktop.isReady());
            desktop.click("Play mode");
            desktop.pick("More", {"Show a field as", "message", "Code"});
            desktop.runCommand("Save the views and styles in the manifest");
            WAIT_UNTIL(skimText(project + "/openenv.yaml").contains("/observation/message"));
        }
        Desktop colleague(m_folder->filePath("theirs"), project);
        WAIT_UNTIL(colleague.isReady());
        colleague.click("Play mode");
        WAIT_UNTIL(colleague.tabs().contains("message"));
    }

    void inRealTimeStepsFollowWithoutKeys()
    {
        Desktop &desktop = open("clocked");
        desktop.runCommand("Play in real time");
        Desktop::press(Qt::Key_Left);
        WAIT_UNTIL(desktop.studio.timeline.turnCount() > 5);
        QCOMPARE(jsonText(desktop.studio.timeline.episode()->turn(1).input), R"({"action":1})");
        QCOMPARE(jsonText(desktop.studio.timeline.episode()->turn(4).input), R"({"action":0})");
    }
};

REGISTER_TEST(MapTest);

} // namespace es::testing

#include "maptest.moc"
