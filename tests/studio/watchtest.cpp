#include "tests/support/network.h"

#include "core/client/remoteclient.h"
#include "core/studio/workspace.h"

#include <QSignalSpy>

namespace es::testing {

class WatchTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Settings> m_settings;
    std::optional<Workspace> m_workspace;
    std::optional<RemoteClient> m_trainer;
    std::string m_id;

    void reset() { QVERIFY(send(*m_trainer, {Request::Kind::Reset})); }
    void move(const char *direction)
    {
        QVERIFY(send(*m_trainer, {Request::Kind::Step, {{"action", direction}}}));
    }
    QString episodes() const { return m_folder->filePath("episodes"); }

private slots:
    void init()
    {
        m_folder.emplace();
        m_settings.emplace(m_folder->filePath("settings.ini"));
        m_workspace.emplace(*m_settings, builtIns(), 0, episodes());
        QVERIFY(writeFile(m_folder->filePath("level.yaml"), "map: [S.., ...]\nslip: 0.3\nmax_steps: 5000"));
        m_workspace->open(m_folder->filePath("level.yaml"));
        WAIT_UNTIL(m_workspace->play().canStep());
        m_trainer.emplace(m_workspace->url());
        QVERIFY(await<Description>([&](auto done) { m_trainer->open(done); }));
        reset();
        m_id = m_workspace->watch().rows().at(0).id;
    }

    void cleanup()
    {
        m_trainer.reset();
        m_workspace.reset();
        m_settings.reset();
    }

    void aTrainerNeverWaitsForTheScreen()
    {
        Timeline &timeline = m_workspace->timeline();
        RawClient trainer(m_workspace->url());
        const QByteArray session = "X-Session-Id: fast\r\n";
        QCOMPARE(trainer.ask("POST /reset", "{}", session).status, 200);
        m_workspace->watch().watch("fast");
        WAIT_FOR_EQUAL(timeline.turnCount(), 1);

        // This client blocks, so the studio's thread does nothing meanwhile.
        for (int step = 0; step < 500; ++step)
            QCOMPARE(trainer.ask("POST /step", R"({"action":{"action":"UP"}})", session).status, 200);
        WAIT_FOR_EQUAL(timeline.shown().step, 500);
        QVERIFY(timeline.turnCount() <= 3);
        QCOMPARE(qRound(timeline.episode()->facts(timeline.cursor()).total), -50);
        QCOMPARE(jsonText(timeline.shown().field("/state/step_count")), "500");
        QVERIFY(!m_workspace->play().canStep() && !checkReplayable(*timeline.episode()));
        QVERIFY(filesBelow(episodes()).isEmpty());
    }

    void watchingFollowsResetsAndOutlivesTheSession()
    {
        SessionWatch &watch = m_workspace->watch();
        watch.watch(m_id);
        move("DOWN");
        WAIT_FOR_EQUAL(m_workspace->timeline().shown().step, 1);
        reset();
        WAIT_FOR_EQUAL(m_workspace->timeline().shown().step, 0);
        QCOMPARE(watch.rows().at(0).episodes, 2);
        move("RIGHT");
        m_trainer.reset();
        WAIT_UNTIL(watch.hasWatchedEnded() && m_workspace->timeline().shown().step == 1);
        m_workspace->play().show();
        QVERIFY(watch.watchedName().isEmpty() && m_workspace->play().canStep());
    }

    void aRecordingHasEveryStepAndReplays()
    {
        const QSignalSpy ended(&m_workspace->watch(), &SessionWatch::recordingEnded);
        m_workspace->watch().setRecording(m_id, true);
        WAIT_FOR_EQUAL(filesBelow(episodes()).size(), 1);
        for (int episode = 0; episode < 2; ++episode) {
            for (int step = 0; step < 30; ++step)
                move(step % 2 == 0 ? "RIGHT" : "DOWN");
            reset();
        }
        m_trainer.reset();
        WAIT_UNTIL(!ended.isEmpty());
        VERIFY_CONTAINS(ended[0][0].toString(), "saved 3 episodes");

        m_workspace->open(episodes() + '/' + filesBelow(episodes()).at(1));
        WAIT_FOR_EQUAL(m_workspace->timeline().turnCount(), 31);
        m_workspace->timeline().setCursor(30);
        m_workspace->branch();
        WAIT_UNTIL(m_workspace->play().canStep());
        QCOMPARE(m_workspace->play().episode()->stepCount(), 30);
        QVERIFY(!m_workspace->play().divergence());
    }

    void aRecordingEndsAtItsLimitsRatherThanSkip()
    {
        SessionRecording many({}, episodes(), "many");
        qint64 taken = 0;
        while (many.add({taken, 0, 0, Json::object(), "{}", ""}))
            ++taken;
        QCOMPARE(taken, SessionRecording::mostEpisodes);

        SessionRecording large({}, episodes(), "large");
        const std::string result =
            dumpJson({{"observation", std::string(SessionRecording::backlogBytes, 'x')}});
        QVERIFY(large.add({0, 0, 0, Json::object(), result, ""}));
        QVERIFY(!large.add({0, 1, 0, Json::object(), "{}", ""}));
        VERIFY_CONTAINS(large.ending()->message, "64 MiB");
    }
};

REGISTER_TEST(WatchTest);

} // namespace es::testing

#include "watchtest.moc"
