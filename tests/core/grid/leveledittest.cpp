#include "tests/support/sessions.h"

#include "core/grid/leveldraft.h"
#include "core/grid/levelsolver.h"

#include <cmath>

namespace es::testing {

static Solution solutionOf(const grid::Level &level)
{
    return Strategy(level).solution();
}

class LevelEditTest : public QObject
{
    Q_OBJECT

    static QString drawn(const LevelDraft &draft) { return draft.mapText().trimmed().replace('\n', '/'); }

    static grid::Level level(const QString &rows, const QString &rules = {})
    {
        return parseLevel("map: |\n  " + QString(rows).replace("/", "\n  ") + '\n' + rules, {}).value();
    }

    static double startValue(const grid::Level &solved)
    {
        return solutionOf(solved).values[solved.indexOf(solved.starts.front())];
    }

private slots:
    void strokesPaintAndKeepAStart()
    {
        LevelDraft draft({U"S...", U"....", U"...."});
        draft.paintLine({0, 0}, {2, 2}, U'#');
        QCOMPARE(drawn(draft), "S#../.##./..#.");
        draft.fill({0, 3}, U'~');
        QCOMPARE(drawn(draft), "S#~~/.##~/..#~");
        draft.paintRectangle({9, 1}, {1, -5}, U'o');
        QCOMPARE(drawn(draft), "S#~~/oo#~/oo#~");
        draft.moveStart({2, 3});
        draft.resize(4, 2);
        QCOMPARE(drawn(draft), "S#/oo/oo/..");
    }

    void aSeedGivesOneMazeAndEveryMazeCanBeSolved()
    {
        QCOMPARE(drawn(generateMaze(5, 7, 1)), "S....#./####.#./...#.../.#####./......G");
        QVERIFY(generateMaze(9, 9, 1) != generateMaze(9, 9, 2));
        for (int rows = 1; rows < 9; ++rows) {
            for (int columns = 2; columns < 9; ++columns) {
                const Reach reach = reachOf(level(drawn(generateMaze(rows, columns, columns))));
                QVERIFY(reach.hasGoal && reach.strandedStarts == 0);
            }
        }
    }

    void aGoalBehindAWallOrAnEndingIsOutOfReach()
    {
        QCOMPARE(reachOf(level("S.#G")).strandedStarts, 1);
        QCOMPARE(reachOf(level("S~GS")).strandedStarts, 1);
        QCOMPARE(reachOf(level("SmG", "tiles: {m: {kind: hazard, ends: false}}")).longestWay, 2);
        QVERIFY(!reachOf(level("S.")).hasGoal);
    }

    void valuesAreThoseWorkedOutOnPaper_data()
    {
        QTest::addColumn<QString>("rows");
        QTest::addColumn<QString>("rules");
        QTest::addColumn<double>("value");
        for (const QString limit : {"", "\nmax_steps: 400"}) {
            const auto row = [&](const char *name, const char *rows, const char *rules, double value) {
                QTest::newRow(qPrintable((name + limit).simplified())) << rows << rules + limit << value;
            };
            row("straight", "S..G", "", 0.8);
            row("a detour for a pick-up", "o.SG", "", -0.1 + 0.5 - 0.2 + 1);
            row("too far to be worth it", "o......SG", "", 1.0);
            row("the hazard is the way out", "S~#G", "", -1.0);
            // Half of all moves bump, so one is expected before the goal.
            row("slip", "SG", "slip: 0.5", 0.9);
        }
        QTest::newRow("cut off") << "S..G" << "max_steps: 2" << -0.2;
        QTest::newRow("paid to stay") << "SG" << "rewards: {bump: 2}\nmax_steps: 3" << 6.0;
    }

    void valuesAreThoseWorkedOutOnPaper()
    {
        QFETCH(QString, rows);
        QFETCH(QString, rules);
        QFETCH(double, value);
        QCOMPARE(std::round(startValue(level(rows, rules)) * 1e5) / 1e5 + 10, value + 10);
    }

    void theEnginePaysWhatThePolicyPromises()
    {
        const grid::Level maze = level("S..#./.~.../..#.G", "slip: 0.2\nmax_steps: 300");
        const Solution solution = solutionOf(maze);
        Player player(loadLevel(maze).value());
        constexpr int episodes = 3000;
        double total = 0;
        for (int seed = 0; seed < episodes; ++seed) {
            for (Json result = player.reset({{"seed", seed}}); result["done"] == false;
                 total += result["reward"].get<double>()) {
                const Json &seen = result["observation"];
                const auto move = solution.moves[maze.indexOf({seen["x"].get<int>(), seen["y"].get<int>()})];
                result = player.step(
                    {{"action", std::array{"UP", "DOWN", "LEFT", "RIGHT"}[static_cast<std::size_t>(move)]}});
            }
        }
        QVERIFY2(std::abs(total / episodes - solution.values[0]) < 0.04,
                 qPrintable(compose("%1, not %2", total / episodes, solution.values[0])));
    }

    void freeStepsStillLeadToTheGoal()
    {
        for (const char *limit : {"", "max_steps: 50"}) {
            const Solution solution = solutionOf(level("S...G", QString("rewards: {step: 0}\n") + limit));
            QCOMPARE(std::ranges::count(solution.moves, Solution::Move::Right), 4);
        }
    }

    void whatCannotBeSolvedIsSaid()
    {
        QVERIFY(solutionOf(level("S.G", "rewards: {step: 1}")).isUnbounded);
        QVERIFY(std::isnan(startValue(level("S#G"))));
        QVERIFY(solutionOf(level('S' + QString(30, 'o') + 'G')).ignoresPickups);

        const grid::Level largest = level(drawn(generateMaze(512, 512, 1)), "max_steps: 1000000");
        const Solution solution = solutionOf(largest);
        QVERIFY(solution.ignoresStepLimit);
        QVERIFY(std::abs(solution.values[0] - (1.1 - 0.1 * reachOf(largest).longestWay)) < 1e-3);
    }
};

REGISTER_TEST(LevelEditTest);

} // namespace es::testing

#include "leveledittest.moc"
