#include "tests/support/network.h"

#include "core/client/remoteclient.h"
#include "core/studio/studio.h"

#include <QSignalSpy>

namespace es::testing {

class WatchTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Settings> m_settings;
    std::optional<Studio> m_studio;
    std::optional<RemoteClient> m_trainer;
    std::string m_id;

    void reset() { QVERIFY(send(*m_trainer, {Request::Kind::Reset})); }
    void move(const char *direction)
    {
        QVERIFY(send(*m_trainer, {Request::Kind::Step, {{"action", direction}}}));
    }
    QString episodes() const { return m_folder->filePath("episodes"); }

    /// The number of turns in each saved episode, in the order of the files' names.
    QList<int> savedTurns() const
    {
        return mapped<QList<int>>(filesBelow(episodes()), [this](const QString &name) {
            return Episode::open(episodes() + '/' + name).map(&Episode::turnCount).value_or(0);
        });
    }

private slots:
    void init()
    {
        m_folder.emplace();
        m_settings.emplace(m_folder->filePath("settings.ini"));
        m_studio.emplace(*m_settings, builtIns(), 0, episodes());
        QVERIFY(writeFile(m_folder->filePath("level.yaml"), "map: [S.., ...]\nslip: 0.3\nmax_steps: 5000"));
        m_studio->opener.open(m_folder->filePath("level.yaml"));
        WAIT_UNTIL(m_studio->play.canStep());
        m_trainer.emplace(m_studio->openTarget.url());
        QVERIFY(await<Description>([&](auto done) { m_trainer->open(done); }));
        reset();
        m_id = m_studio->watch.rows().at(0).id;
    }

    void cleanup()
    {
        m_trainer.reset();
        m_studio.reset();
        m_settings.reset();
    }

    void aTrainerNeverWaitsForTheScreen()
    {
        Timeline &timeline = m_studio->timeline;
        RawClient trainer(m_studio->openTarget.url());
        const QByteArray session = "X-Session-Id: fast\r\n";
        QCOMPARE(trainer.ask("POST /reset", "{}", session).status, 200);
        m_studio->watch.watch("fast");
        WAIT_FOR_EQUAL(timeline.turnCount(), 1);

        // This client blocks, so the studio's thread does nothing meanwhile.
        for (int step = 0; step < 500; ++step)
            QCOMPARE(trainer.ask("POST /step", R"({"action":{"action":"UP"}})", session).status, 200);
        WAIT_FOR_EQUAL(timeline.shown().step, 500);
        QVERIFY(timeline.turnCount() <= 3);
        QCOMPARE(qRound(timeline.episode()->facts(timeline.cursor()).total), -50);
        QCOMPARE(jsonText(timeline.shown().field("/state/step_count")), "500");
        QVERIFY(!m_studio->play.canStep() && !checkReplayable(*timeline.episode()));
        QVERIFY(filesBelow(episodes()).isEmpty());
    }

    void watchingFollowsResetsAndOutlivesTheSession()
    {
        SessionWatch &watch = m_studio->watch;
        watch.watch(m_id);
        move("DOWN");
        WAIT_FOR_EQUAL(m_studio->timeline.shown().step, 1);
        reset();
        WAIT_FOR_EQUAL(m_studio->timeline.shown().step, 0);
        QCOMPARE(watch.rows().at(0).episodes, 2);
        move("RIGHT");
        m_trainer.reset();
        WAIT_UNTIL(watch.hasWatchedEnded() && m_studio->timeline.shown().step == 1);
        m_studio->play.show();
        QVERIFY(watch.watchedName().isEmpty() && m_studio->play.canStep());
    }

    void aRecordingHasEveryStepAndReplays()
    {
        const QSignalSpy ended(&m_studio->watch, &SessionWatch::recordingEnded);
        m_studio->watch.setRecording(m_id, true);
        WAIT_FOR_EQUAL(filesBelow(episodes()).size(), 1);
        for (int episode = 0; episode < 2; ++episode) {
            for (int step = 0; step < 30; ++step)
                move(step % 2 == 0 ? "RIGHT" : "DOWN");
            reset();
        }
        m_trainer.reset();
        WAIT_UNTIL(!ended.isEmpty());
        VERIFY_CONTAINS(ended[0][0].toString(), "saved 3 episodes");

        m_studio->opener.open(episodes() + '/' + filesBelow(episodes()).at(1));
        WAIT_FOR_EQUAL(m_studio->timeline.turnCount(), 31);
        m_studio->timeline.setCursor(30);
        m_studio->opener.branch();
        WAIT_UNTIL(m_studio->play.canStep());
        QCOMPARE(m_studio->play.episode()->stepCount(), 30);
        QVERIFY(!m_studio->play.divergedReplay());
    }

    void theListTellsOfARecordingThatBeganLate()
    {
        move("DOWN");
        m_studio->watch.setRecording(m_id, true);
        WAIT_FOR_EQUAL(savedTurns(), QList<int>{1});
        reset();
        WAIT_FOR_EQUAL(savedTurns(), (QList<int>{1, 1}));
        EpisodeLibrary library(episodes());
        library.refresh();
        WAIT_FOR_EQUAL(library.entries().size(), std::size_t{2});
        for (const EpisodeLibrary::Entry &entry : library.entries())
            QCOMPARE(entry.wasJoinedLate, entry.name.endsWith("episode 1"));
    }

    void shortSessionsAreAllRecordedWholeUpToTheLimit()
    {
        m_trainer.reset();
        WAIT_UNTIL(m_studio->watch.rows().empty());
        const QSignalSpy ended(&m_studio->watch, &SessionWatch::recordingEnded);
        m_studio->watch.setRecordingAll(true);
        // This client blocks, so the studio's thread sees no session before it has been played.
        RawClient trainer(m_studio->openTarget.url());
        for (int number = 0; number <= RecordingBudget::mostEpisodes; ++number) {
            const QByteArray session = "X-Session-Id: s" + QByteArray::number(number) + "\r\n";
            QCOMPARE(trainer.ask("POST /reset", "{}", session).status, 200);
            QCOMPARE(trainer.ask("POST /step", R"({"action":{"action":"UP"}})", session).status, 200);
        }
        WAIT_FOR_EQUAL(ended.size(), 1);
        VERIFY_CONTAINS(ended[0][0].toString(), "has reached its limit. It saved 200 episodes.");
        QVERIFY(m_studio->watch.hasAllReachedLimit());
        WAIT_FOR_EQUAL(savedTurns(), QList<int>(RecordingBudget::mostEpisodes, 2));
    }

    void aSessionThatHasJustOpenedGetsOneRecording()
    {
        m_trainer.reset();
        WAIT_UNTIL(m_studio->watch.rows().empty());
        m_studio->watch.setRecordingAll(true);
        RawClient trainer(m_studio->openTarget.url());
        const QByteArray session = "X-Session-Id: new\r\n";
        QCOMPARE(trainer.ask("POST /reset", "{}", session).status, 200);
        // The client blocks, so the studio has not yet heard of the session's recording.
        m_studio->watch.setRecording("new", true);
        WAIT_UNTIL(!savedTurns().isEmpty());
        QCOMPARE(trainer.ask("POST /step", R"({"action":{"action":"UP"}})", session).status, 200);
        WAIT_FOR_EQUAL(savedTurns(), QList<int>{2});
    }

    void recordingAllAgainWithinAnEpisodeGoesOnToTheNext()
    {
        SessionWatch &watch = m_studio->watch;
        watch.setRecordingAll(true);
        WAIT_FOR_EQUAL(savedTurns(), QList<int>{1});
        watch.setRecordingAll(false);
        watch.setRecordingAll(true);
        move("DOWN");
        reset();
        WAIT_FOR_EQUAL(savedTurns(), (QList<int>{2, 1}));
        QCOMPARE(watch.recordedOfAll(), 1);
    }

    void theStudiosSecretsAreNeitherShownNorRecorded()
    {
        // A level's state shows the episode's id, as a project's replies may show a key.
        const std::string key = "correct horse battery";
        m_studio->play.secrets().set("KEY", key);
        emit m_studio->play.described();
        QVERIFY(send(*m_trainer, {Request::Kind::Reset, {{"episode_id", key}}}));
        m_studio->watch.watch(m_id);
        m_studio->watch.setRecording(m_id, true);
        WAIT_FOR_EQUAL(textOf(m_studio->timeline.shown().field("/state/episode_id")), "<secret:KEY>");
        const auto recorded = [this] {
            return readFile(episodes() + '/' + filesBelow(episodes()).value(0)).value_or(QByteArray());
        };
        WAIT_UNTIL(recorded().contains("<secret:KEY>"));
        QVERIFY(!recorded().contains(key.c_str()));
    }

    void aRecordingEndsAtItsLimitsRatherThanSkip()
    {
        SessionRecording many({}, {}, episodes(), "many");
        qint64 taken = 0;
        while (many.add({taken, 0, 0, Json::object(), "{}", ""}))
            ++taken;
        QCOMPARE(taken, RecordingBudget::mostEpisodes);

        SessionRecording large({}, {}, episodes(), "large");
        const std::string result =
            dumpJson({{"observation", std::string(RecordingBudget::backlogBytes, 'x')}});
        QVERIFY(large.add({0, 0, 0, Json::object(), result, ""}));
        QVERIFY(!large.add({0, 1, 0, Json::object(), "{}", ""}));
        VERIFY_CONTAINS(large.ending()->message, "64 MiB");
    }
};

REGISTER_TEST(WatchTest);

} // namespace es::testing

#include "watchtest.moc"
