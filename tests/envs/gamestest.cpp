#include "tests/support/sessions.h"

namespace es::testing {

class GamesTest : public QObject
{
    Q_OBJECT

    /// Plays moves given by their first letters, as "x,y reward" each, with "!" for done.
    static QString walk(Player &player, const QString &moves)
    {
        const QHash<QChar, const char *> names{{'U', "UP"}, {'D', "DOWN"}, {'L', "LEFT"}, {'R', "RIGHT"}};
        QStringList seen;
        for (const QChar move : moves) {
            const Json result = player.step({{"action", names[move]}});
            seen.append(compose("%1,%2 %3%4", jsonText(result["observation"]["x"]),
                                jsonText(result["observation"]["y"]), jsonText(result["reward"]),
                                result["done"] == true ? "!" : ""));
        }
        return seen.join(" | ");
    }

    static QString guess(Player &player, int number)
    {
        const Json result = player.step({{"guess", number}});
        return compose("%1 %2 %3%4", textOf(result["observation"]["hint"]),
                       jsonText(result["observation"]["guesses_remaining"]), jsonText(result["reward"]),
                       result["done"] == true ? "!" : "");
    }

private slots:
    void gridWorldGoesFromCornerToCorner()
    {
        Player player(builtIn("grid_world"));
        QCOMPARE(jsonText(player.reset()["reward"]), "0.0");
        QCOMPARE(walk(player, "ULD"), "0,0 -0.1 | 0,0 -0.1 | 1,0 -0.1");
        QCOMPARE(walk(player, "DDDDRRRR"),
                 "2,0 -0.1 | 3,0 -0.1 | 4,0 -0.1 | 4,0 -0.1 | 4,1 -0.1 | 4,2 -0.1 | 4,3 -0.1 | 4,4 1.0!");
        QCOMPARE(walk(player, "U"), "4,4 0.0!");
        const Json state = player.state();
        QCOMPARE(jsonText({state["step_count"], state["agent_x"], state["agent_y"], state["grid"].size(),
                           state["grid"][4]}),
                 R"([11,4,4,5,["floor","floor","floor","floor","goal"]])");
    }

    void gridWorldRefusesLowerCaseAndHasNoStepLimit()
    {
        Player player(builtIn("grid_world"));
        QCOMPARE(textOf(player.step({{"action", "up"}})["code"]), "VALIDATION_ERROR");
        QVERIFY(!walk(player, QString(3000, 'U')).contains('!'));
    }

    void tilesGiveTheirRewards()
    {
        Player player(
            levelEnvironment("map: ['So$m~', '#...G']\n"
                             "rewards: {step: -1, bump: -2, pickup: 3, hazard: -4, goal: 5}\n"
                             "tiles: {$: {kind: pickup, reward: 10}, m: {kind: hazard, ends: no}}"));
        QCOMPARE(walk(player, "DURRL"), "0,0 -2.0 | 0,0 -2.0 | 0,1 3.0 | 0,2 10.0 | 0,1 -1.0");
        QCOMPARE(jsonText(player.state()["grid"][0]), R"(["floor","floor","floor","hazard","hazard"])");
        QCOMPARE(walk(player, "RRR"), "0,2 -1.0 | 0,3 -4.0 | 0,4 -4.0!");
        player.reset();
        QCOMPARE(walk(player, "RDRRR"), "0,1 3.0 | 1,1 -1.0 | 1,2 -1.0 | 1,3 -1.0 | 1,4 5.0!");
    }

    void theStepLimitCutsOffButNeverAWin()
    {
        Player player(levelEnvironment("map: S.G\nmax_steps: 2"));
        walk(player, "L");
        const Json last = player.step({{"action", "LEFT"}});
        QCOMPARE(jsonText({last["done"], last["metadata"]}), R"([true,{"truncated":true}])");
        player.reset();
        walk(player, "R");
        QVERIFY(!player.step({{"action", "RIGHT"}}).contains("metadata"));
    }

    void slipGoesSidewaysAsOftenAsAsked()
    {
        Player player(levelEnvironment("map: ['...', '.S.', '...']\nslip: 0.4"));
        QHash<QString, int> landings;
        for (int seed = 0; seed < 1000; ++seed) {
            player.reset({{"seed", seed}});
            ++landings[walk(player, "U").left(3)];
        }
        QCOMPARE(landings.size(), 3);
        QVERIFY(std::abs(landings["0,1"] - 600) < 50 && std::abs(landings["1,0"] - 200) < 50);
    }

    void guessingIsWonAndLost()
    {
        Player player(builtIn("number_guessing"));
        QCOMPARE(
            jsonText(player.reset()["observation"]),
            R"({"metadata":{},"hint":"game_started","guesses_remaining":7,"min_value":1,"max_value":100})");
        const Json rules{{"min_value", 5}, {"max_value", 5}, {"max_guesses", 3}, {"episode_id", "e"}};
        player.reset(rules);
        QCOMPARE(guess(player, 4), "too_low 2 0.0");
        QCOMPARE(guess(player, 6), "too_high 1 0.0");
        QCOMPARE(jsonText(player.state()), R"({"episode_id":"e","step_count":2,"max_guesses":3})");
        QCOMPARE(guess(player, 5), "correct 0 1.0!");
        QCOMPARE(jsonText(player.state()["target_number"]), "5");

        player.reset(rules);
        guess(player, 1);
        guess(player, 1);
        QCOMPARE(guess(player, 1), "too_low 0 -0.5!");
        QCOMPARE(guess(player, 5), "too_low 0 0.0!");
    }

    void guessingRefusesImpossibleRulesAndKeepsTheGame()
    {
        Player player(builtIn("number_guessing"));
        player.reset({{"min_value", 5}, {"max_value", 5}});
        VERIFY_CONTAINS(textOf(player.reset({{"min_value", 9}, {"max_value", 1}})["message"]), "min_value");
        QCOMPARE(textOf(player.reset({{"max_guesses", 0}})["code"]), "VALIDATION_ERROR");
        QCOMPARE(guess(player, 5), "correct 6 1.0!");
    }

    void echoCountsCodePoints()
    {
        Player player(builtIn("echo"));
        const auto call = [&](const char *tool) {
            return jsonText(
                player.step({{"tool_name", tool},
                             {"arguments", {{"message", "é😀\n"}}}})["observation"]["result"]["data"]);
        };
        QCOMPARE(call("echo_message"), R"("é😀\n")");
        QCOMPARE(call("echo_with_length"), R"({"message":"é😀\n","length":3})");
    }
};

REGISTER_TEST(GamesTest);

} // namespace es::testing

#include "gamestest.moc"
