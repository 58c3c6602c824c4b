#include "tests/support/sessions.h"

#include "core/client/inprocessclient.h"
#include "core/episode/csvexport.h"
#include "core/episode/randomplay.h"
#include "core/episode/replay.h"

namespace es::testing {

class EpisodeTest : public QObject
{
    Q_OBJECT

    static QString replayOn(const QString &recordedLevel, const QString &otherLevel)
    {
        const SharedEnvironment recorded = levelEnvironment(recordedLevel);
        InProcessClient recorder(recorded);
        const SharedEpisode episode =
            await(playRandomEpisode(&recorder, recorded->schemas["action"], 3, 20)).value();
        InProcessClient other(levelEnvironment(otherLevel));
        return outcome(await(replayEpisode(Recorder::create(other), {episode, episode->stepCount()})));
    }

    static QString difference(const QString &expected, const QString &actual, const IgnoreRules &rules = {})
    {
        QStringList lines;
        for (const Difference &found : differences(json(expected), json(actual), rules, 5))
            lines.append(compose("%1: %2, %3", found.path, found.expected, found.actual));
        return lines.isEmpty() ? "same" : lines.join("; ");
    }

private slots:
    void everyPartOfAnErrorIsScrubbed()
    {
        Secrets secrets;
        secrets.set("KEY", "open-sesame");
        const Error error =
            secrets.scrubbed(Error{ErrorCode::Failed, "a open-sesame", "b open-sesame", "c open-sesame"});
        QCOMPARE(error.summary() + ' ' + error.hint, "c <secret:KEY>: a <secret:KEY> b <secret:KEY>");
    }

    void namesEachDifferenceWithBothValues()
    {
        QCOMPARE(difference(R"({"a":[0,{"b":1}],"c":1})", R"({"c":2,"a":[0,{"b":2}]})"),
                 "a[1].b: 1, 2; c: 1, 2");
        QCOMPARE(difference(R"({"a":null})", "{}"), "a: null, nothing");
        QCOMPARE(difference(R"({"a":[1]})", R"({"a":[1.0,[2]]})"), "a[1]: nothing, [2]");
        const QString start(200, 'x');
        QCOMPARE(difference('"' + start + "1\"", '"' + start + "2\""),
                 compose(": \"…%1\", \"…%2\"", start.left(20) + '1', start.left(20) + '2'));
    }

    void comparesLargeMapsInAnyOrder()
    {
        constexpr int count = 100'000;
        QStringList members;
        for (int index = 0; index < count; ++index)
            members.append(compose(R"("k%1":%1)", index));
        const QString forward = '{' + members.join(',') + '}';
        std::ranges::reverse(members);
        members.first() = R"("k99999":0)";
        QCOMPARE(difference(forward, '{' + members.join(',') + '}'), "k99999: 99999, 0");
    }

    void ignoresIdsAndTimesButNotTheGame()
    {
        const QString one =
            R"({"episode_id":"a","log":"7f3c0000-0000-4000-8000-000000000001 at 2026-01-02T03:04:05Z","timestamp":1,"elapsed":0.1,"time":1700000000})";
        const QString two =
            R"({"episode_id":"b","log":"11111111-2222-4333-8444-555555555555 at 2026-11-12T13:14:15.5+01:00","timestamp":2,"elapsed":0.2,"time":1700000009})";
        QCOMPARE(difference(one, two), "same");
        QCOMPARE(difference(one, two, {false}).count("; "), 4);
        for (const char *name : {"action_id", "task_id", "time", "time_left", "duration"})
            QCOMPARE(difference(compose(R"({"%1":1})", name), compose(R"({"%1":2})", name)),
                     compose("%1: 1, 2", name));
    }

    void ignoresThePathsThatItIsGiven()
    {
        const QString one = R"({"o":{"items":[{"id":1,"n":1}],"idle":1}})";
        const QString two = R"({"o":{"items":[{"id":2,"n":1}],"idle":2}})";
        for (const char *path : {"id", "o.items", "items[*].id", "o.*[0]"})
            QCOMPARE(difference(one, two, {true, {path}}), "o.idle: 1, 2");
        QCOMPARE(difference(one, two, {true, {"o"}}), "same");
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

    void knowsSecretsByNameAndSchema()
    {
        Secrets secrets;
        secrets.learnFields(json(
            R"({"action":{"properties":{"pin":{"anyOf":[{"format":"password"}]},"token":{"enum":["X","O"]}}}})"));
        for (const char *name : {"pin", "temp_api_key", "apiKey", "HF_TOKEN", "db_password", "client_secret"})
            QVERIFY2(secrets.isSecretField(name), name);
        for (const char *name : {"token", "key", "tokens", "max_tokens", "next_token", "secret_word"})
            QVERIFY2(!secrets.isSecretField(name), name);
    }

    void keepsSecretsOutOfWhatComesBack()
    {
        Secrets secrets;
        const Json action =
            json(R"({"a":{"api_key":"sk one/two"},"password":"ab","list":[{"api_key":"sk one/two more"}]})");
        const Json concealed = secrets.conceal(action);
        QCOMPARE(
            jsonText(concealed),
            R"({"a":{"api_key":"<secret:api_key>"},"password":"<secret:password>","list":[{"api_key":"<secret:api_key_2>"}]})");
        QCOMPARE(jsonText(secrets.reveal(secrets.conceal(concealed))), jsonText(action));

        Json reply = json(R"({"log":"got sk one/two more","password":"ab","text":"ab"})");
        secrets.scrub(reply);
        QCOMPARE(jsonText(reply),
                 R"({"log":"got <secret:api_key_2>","password":"<secret:password>","text":"ab"})");
        QCOMPARE(secrets.scrubbed("/step?k=sk%20one%2Ftwo&password=ab"),
                 "/step?k=<secret:api_key>&password=<secret:password>");
    }

    void keepsALongSecretOutOfMemberNames()
    {
        Secrets secrets;
        secrets.set("token", "0123456789abcdef");
        secrets.set("password", "message");
        const Json reply = json(R"({"users":{"0123456789abcdef":1,"other":2},"message":""})");
        Json scrubbed = reply;
        secrets.scrub(scrubbed);
        QCOMPARE(jsonText(scrubbed), R"({"users":{"<secret:token>":1,"other":2},"message":""})");
        QCOMPARE(jsonText(secrets.reveal(scrubbed)), jsonText(reply));
    }

    void anEmptyValueIsNoSecret()
    {
        Secrets secrets;
        secrets.set("token", "");
        QVERIFY(!secrets.has("token"));
        QCOMPARE(secrets.scrubbed(QString("got \"\"")), "got \"\"");
    }

    void csvHoldsNoFormula()
    {
        Episode episode;
        episode.append(
            {0, Json::object(), Json::object(), 0, share({{"observation", {{"=name", " @SUM(A1)"}}}})});
        episode.append({1,
                        {{"say", "=1+1,\"x\"\n"}},
                        Json::object(),
                        2,
                        share({{"observation", {{"n", -3}, {"list", {1, 2}}}}, {"reward", -0.5}})});
        QByteArray csv;
        writeCsv(episode, [&](const QByteArray &piece) { csv += piece; });
        QCOMPARE(csv, "\xEF\xBB\xBFstep,reward,return,done,ms,\"action.say\",\"observation.=name\","
                      "\"observation.n\",\"observation.list\"\r\n"
                      "0,,0,false,0.000,,\"' @SUM(A1)\",,\r\n"
                      "1,-0.5,-0.5,false,2.000,\"'=1+1,\"\"x\"\"\n\",,-3,\"[1,2]\"\r\n");
    }
};

REGISTER_TEST(EpisodeTest);

} // namespace es::testing

#include "episodetest.moc"
