#include "tests/support/sessions.h"

#include "core/client/inprocessclient.h"
#include "core/episode/compare.h"
#include "core/episode/playing.h"

namespace es::testing {

class EpisodeTest : public QObject
{
    Q_OBJECT

    static QString replayOn(const QString &recordedLevel, const QString &otherLevel)
    {
        const SharedEnvironment recorded = levelEnvironment(recordedLevel);
        InProcessClient recorder(recorded);
        const Episode episode = await<Episode>([&](auto done) {
                                    playRandomEpisode(recorder, recorded->schemas["action"], 3, 20, done);
                                }).value();
        InProcessClient other(levelEnvironment(otherLevel));
        return outcome(await<void>([&](auto done) { replayEpisode(other, episode, done); }));
    }

private slots:
    void givesBackEveryState()
    {
        const QStringList states{R"({"a":[1,2],"b/~":1})", R"({"a":[1],"c":{"d":null}})", "null",
                                 R"({"a":[3,4,5]})", R"({"a":7})"};
        Episode episode;
        for (const QString &state : states)
            episode.append({Json::object(), {{"reward", 2}}}, json(state));
        for (int index = 0; index < states.size(); ++index)
            QCOMPARE(jsonText(*episode.stateAt(index)), states[index]);
        QCOMPARE(episode.returnAt(0), 0.0);
        QCOMPARE(episode.returnAt(4), 8.0);
    }

    void findsTheFirstDifferenceApartFromIds()
    {
        const auto difference = [](const char *expected, const char *actual) {
            const std::optional<Difference> found = firstDifference(json(expected), json(actual));
            return found ? compose("%1: %2, %3", found->path, found->expected, found->actual)
                         : QString("same");
        };
        QCOMPARE(difference(R"({"episode_id":"a","n":1})", R"({"n":1.0,"episode_id":"b"})"), "same");
        QCOMPARE(difference(R"({"a":[0,{"b":1}]})", R"({"a":[0,{"b":2}]})"), "a[1].b: 1, 2");
        QCOMPARE(difference(R"({"a":null})", "{}"), "a: null, nothing");
        QCOMPARE(difference("{}", R"({"a":[1]})"), "a: nothing, [1]");
    }

    void replaysAnEpisodeWithChanceInIt()
    {
        QCOMPARE(replayOn("map: [S.., ..S]\nslip: 0.5", "map: [S.., ..S]\nslip: 0.5"), "ok");
    }

    void namesTheStepThatDiffers()
    {
        QCOMPARE(replayOn("map: S..", "map: S..\nrewards: {step: -1}"),
                 "The replay differs at step 1: reward was -0.1 when played, and is now -1.0.");
        QCOMPARE(
            replayOn("map: S#.", "map: S#G"),
            R"(The replay differs at step 0: state.grid[0][2] was "floor" when played, and is now "goal".)");
    }
};

REGISTER_TEST(EpisodeTest);

} // namespace es::testing

#include "episodetest.moc"
