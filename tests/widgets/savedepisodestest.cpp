#include "tests/support/desktop.h"
#include "tests/support/network.h"
#include "tests/support/zoo.h"

#include "widgets/play/episodelist.h"
#include "widgets/play/sessionlist.h"
#include "widgets/play/steptable.h"
#include "widgets/play/wireview.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>

namespace es::testing {

class SavedEpisodesTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    static void walk(Desktop &desktop, std::initializer_list<Qt::Key> keys)
    {
        WAIT_UNTIL(desktop.isReady());
        for (const Qt::Key key : keys)
            Desktop::press(key);
        WAIT_UNTIL(desktop.isReady());
    }

private slots:
    void init() { m_folder.emplace(); }

    void episodesAreListedSearchedRenamedDeletedAndBroughtBack()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        walk(desktop, {});
        QCOMPARE(desktop.read("Saved"), "(hidden)");
        walk(desktop, {Qt::Key_Down, Qt::Key_Down});
        QCOMPARE(desktop.read("Saved"), "Episode saved");
        desktop.openTab("Episodes", "History");
        new QAbstractItemModelTester(desktop.get<QAbstractItemView>("Episodes")->model(), &desktop.window);
        desktop.click("Reset");
        walk(desktop, {Qt::Key_Right});
        WAIT_FOR_EQUAL(desktop.column("Episodes", EpisodeList::Steps), QStringList({"1", "2"}));

        desktop.clickRow("Episodes", 0);
        Desktop::press(Qt::Key_F2);
        Desktop::type("to the east\r");
        WAIT_FOR_EQUAL(desktop.column("Episodes").first(), "to the east");
        Desktop::press(Qt::Key_Escape);
        walk(desktop, {Qt::Key_Right});
        QCOMPARE(Episode::open(desktop.episodeFolder + "/to the east.jsonl").value()->stepCount(), 2);

        desktop.fill("Search episodes", "down\r");
        QCOMPARE(desktop.column("Episodes", EpisodeList::Outcome), QStringList{"unfinished"});
        Desktop::press(Qt::Key_Delete);
        QVERIFY(desktop.column("Episodes").isEmpty());
        Desktop::press(Qt::Key_Z, Qt::ControlModifier);
        WAIT_FOR_EQUAL(desktop.column("Episodes", EpisodeList::Return), QStringList{"-0.20"});

        desktop.clickRow("Episodes", 0);
        desktop.click("Open");
        VERIFY_CONTAINS(desktop.read("On show"), "Saved: grid_world 20");
        QVERIFY(!desktop.get("Move up")->isEnabled());
        desktop.click("Back to live");
        VERIFY_CONTAINS(desktop.read("Grid"), "row 0, column 2");
    }

    void playingOnSavesADeletedEpisodeAgain()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        const auto path = [&] { return desktop.studio.play.episode()->path(); };
        walk(desktop, {Qt::Key_Down});
        QVERIFY(QFile::remove(path()));
        walk(desktop, {Qt::Key_Down});
        QVERIFY(desktop.studio.episodes.library().remove({path()}));
        QCOMPARE(desktop.read("Saved"), "(hidden)");
        walk(desktop, {Qt::Key_Right});
        QCOMPARE(QFileInfo(path()).path(), desktop.episodeFolder);
        QCOMPARE(jsonText(Episode::open(path()).value()->turn(3).field("/state/agent_x")), "2");
    }

    void aBranchWhoseServerHasGoneStaysOnTheEpisode()
    {
        auto server = startServer(builtIn("grid_world"));
        const QString path = m_folder->filePath("e.jsonl");
        QVERIFY(writeFile(path, readFile(TESTS_DIR "/fixtures/episode_1.jsonl")
                                    .value()
                                    .replace("grid_world", server->url().toEncoded())));
        server.reset();
        Desktop desktop(m_folder->path(), path);
        desktop.click("Branch here");
        WAIT_UNTIL(desktop.read("On show").contains("cannot be reached"));
    }

    void anEpisodeOpensWithNoServerAndEveryPanelFollows()
    {
        const QString path = m_folder->filePath("torn.JSONL");
        QVERIFY(writeFile(path, readFile(TESTS_DIR "/fixtures/episode_1.jsonl")
                                        .value()
                                        .replace("grid_world", "http://gone.invalid")
                                    + "{\"step\":4,"));
        Desktop desktop(m_folder->path(), path);
        VERIFY_CONTAINS(desktop.read("On show"), "The last line is torn");
        QVERIFY(!desktop.studio.openTarget.target());
        Desktop::press(Qt::Key_End);
        Desktop::press(Qt::Key_Left);
        QCOMPARE(desktop.read("Step") + ' ' + desktop.read("Return"), "2 -0.20");
        VERIFY_CONTAINS(desktop.read("Grid"), "row 2, column 0");
        QVERIFY(desktop.column("State", 0, Qt::AccessibleTextRole).contains("agent_x: 2, was 1"));
        QCOMPARE(desktop.get<QAbstractItemView>("Steps")->currentIndex().row(), 2);
        QTest::keyClick(desktop.get("Steps"), Qt::Key_Up);
        QVERIFY(desktop.column("Observation", 0, Qt::AccessibleTextRole).contains("x: 1, was 0"));
    }

    void largeTurnsAreReadInTheBackground()
    {
        const QString path = m_folder->filePath("large.jsonl");
        Episode episode;
        QVERIFY(episode.saveAs(path));
        for (int step = 0; step < 6; ++step)
            episode.append({step,
                            {{"n", step}},
                            Json::object(),
                            1,
                            share({{"observation", {{"n", step}, {"text", std::string(heavyBytes, 'x')}}}})});
        Desktop desktop(m_folder->path(), path);
        WAIT_FOR_EQUAL(desktop.read("Step"), "0");
        for (int presses = 0; presses < 4; ++presses)
            Desktop::press(Qt::Key_PageDown);
        WAIT_FOR_EQUAL(desktop.column("Observation", 0, Qt::AccessibleTextRole).first(), "n: 4, was 3");
        WAIT_FOR_EQUAL(desktop.column("Steps", StepTable::Action).last(), "n 5");
        desktop.pick("Pin", {"n"});
        WAIT_FOR_EQUAL(desktop.read("Reward plot"), "n: 6 points");
    }

    void branchingKeepsTheOriginalAndHandsOver()
    {
        Desktop desktop(m_folder->path(), TESTS_DIR "/fixtures/episode_1.jsonl");
        Desktop::press(Qt::Key_PageDown);
        desktop.click("Branch here");
        walk(desktop, {Qt::Key_Right, Qt::Key_Right});
        Desktop::press(Qt::Key_PageUp);
        Desktop::press(Qt::Key_B, Qt::ControlModifier);
        walk(desktop, {Qt::Key_Up});
        QCOMPARE(desktop.column("Steps", StepTable::Action),
                 QStringList({"reset, seed 1", "DOWN", "RIGHT", "UP"}));
        QCOMPARE(desktop.read("On show"), "(hidden)");

        desktop.openTab("Episodes", "History");
        WAIT_FOR_EQUAL(desktop.column("Episodes").size(), 2);
        desktop.clickRow("Episodes", 0);
        desktop.clickRow("Episodes", 1, Qt::ControlModifier);
        desktop.click("Compare");
        WAIT_UNTIL(desktop.read("Comparison").startsWith("Step 3 differs"));
        QCOMPARE(desktop.column("Differences").first() + desktop.column("Differences", 1).first()
                     + desktop.column("Differences", 2).first(),
                 R"(action.action"RIGHT""UP")");
        Desktop::press(Qt::Key_PageUp);
        QCOMPARE(desktop.read("Comparison"), "Step 2 is the same");
        Desktop::press(Qt::Key_Escape);
        walk(desktop, {Qt::Key_Down});
        QCOMPARE(desktop.read("Step"), "4");
    }

    void aBranchThatDoesNotRepeatItselfSaysWhere()
    {
        Desktop desktop(m_folder->path(), zoo("drifting"));
        WAIT_UNTIL(desktop.isReady());
        for (int step = 0; step < 3; ++step)
            desktop.step();
        desktop.click("Branch here");
        WAIT_UNTIL(
            desktop.read("On show").startsWith("The replay differs at step 2: observation.dice[1] was 0."));
        QCOMPARE(desktop.read("Step"), "3");

        desktop.click("Compare");
        WAIT_FOR_EQUAL(desktop.read("Comparison"), "Step 2 differs in 1 place");
        desktop.clickRow("Differences", 0);
        desktop.click("Ignore selected");
        WAIT_FOR_EQUAL(desktop.read("Comparison"), "The episodes agree at every step");
        desktop.click("Close the comparison");
        desktop.click("Branch here");
        WAIT_UNTIL(desktop.isReady());
        QCOMPARE(desktop.read("On show"), "(hidden)");
    }

    void anEpisodeIsExported()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        walk(desktop, {Qt::Key_Down});
        for (const auto &[command, file, part] : {std::tuple("export csv", "e.csv", ",\"DOWN\",1,0,"),
                                                  {"export python", "e.py", "{\"action\": \"DOWN\"},"}}) {
            desktop.runCommand(command);
            desktop.chooseFile(m_folder->filePath(file));
            WAIT_FOR_EQUAL(desktop.read("Announcement"), "Saved " + m_folder->filePath(file));
            VERIFY_CONTAINS(readText(m_folder->filePath(file)).value(), part);
        }
        VERIFY_CONTAINS(readText(m_folder->filePath("e.py")).value(), desktop.read("URL"));
    }

    void theWireShowsEachMessageWithItsTime()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        Desktop::press(Qt::Key_8, Qt::AltModifier);
        new QAbstractItemModelTester(desktop.get<QAbstractItemView>("Wire")->model(), &desktop.window);
        walk(desktop, {Qt::Key_Down});
        QCOMPARE(desktop.column("Wire", WireView::Message).mid(4),
                 QStringList({"→ step", "← reply", "→ state", "← reply"}));
        VERIFY_CONTAINS(desktop.column("Wire", WireView::Took).last(), " ms");
        desktop.clickRow("Wire", 4);
        QCOMPARE(desktop.read("Message text"), R"({"type":"step","data":{"action":"DOWN"}})");
    }

    void aTrainerIsWatchedInTheSameViews()
    {
        Desktop desktop(m_folder->path(), "grid_world");
        WAIT_UNTIL(desktop.isReady());
        RawClient trainer(desktop.studio.openTarget.url());
        const auto move = [&] {
            return trainer.ask("POST /step", R"({"action":{"action":"RIGHT"}})").status;
        };
        trainer.ask("POST /reset");
        QCOMPARE(move(), 200);
        Desktop::press(Qt::Key_9, Qt::AltModifier);
        WAIT_FOR_EQUAL(desktop.column("Sessions", SessionList::Step), QStringList{"1"});
        desktop.click("Watch");
        desktop.click("Record");
        WAIT_FOR_EQUAL(desktop.column("Sessions", SessionList::Status),
                       QStringList{"watching, recording 1 of 200"});
        QCOMPARE(move(), 200);
        WAIT_UNTIL(desktop.read("Grid").contains("row 0, column 2"));
        desktop.click("Stop recording");
        WAIT_FOR_EQUAL(desktop.column("Sessions", SessionList::Status),
                       QStringList{"watching, recording until its episode ends"});
        desktop.click("Record");
        WAIT_FOR_EQUAL(desktop.column("Sessions", SessionList::Status),
                       QStringList{"watching, recording 1 of 200"});
        desktop.click("Stop watching");
        VERIFY_CONTAINS(desktop.read("Grid"), "row 0, column 0");
    }

    void aPythonProjectsTrainerIsWatchedAndRecorded()
    {
        const QString project = m_folder->filePath("calculator");
        QVERIFY(writeFile(project + "/openenv.yaml", "name: calculator\n"));
        QVERIFY(copyFile(TESTS_DIR "/support/hostedapp.py", project + "/app.py"));
        Desktop desktop(m_folder->path());
        desktop.studio.openTarget.host().setPython(TESTS_PYTHON);
        desktop.studio.opener.openTrusted(project);
        WAIT_UNTIL(desktop.isReady());
        QCOMPARE(desktop.read("Clients"), "0 clients connected");
        SocketClient trainer(*desktop.studio.openTarget.server());
        trainer.ask(R"({"type":"reset"})");
        Desktop::press(Qt::Key_9, Qt::AltModifier);
        WAIT_FOR_EQUAL(desktop.column("Sessions", SessionList::Step), QStringList{"0"});
        desktop.click("Watch");
        desktop.click("Record");
        WAIT_FOR_EQUAL(desktop.column("Sessions", SessionList::Status),
                       QStringList{"watching, recording 1 of 200"});
        desktop.click("Stop recording");
        const QSignalSpy heard(&trainer, &QWebSocket::textMessageReceived);
        trainer.sendStep({{"run", "6 * 7"}});
        trainer.receive();
        QCOMPARE(membersOf(json(heard.at(0).at(0).toString())).size(), std::size_t{2});
        WAIT_FOR_EQUAL(desktop.read("Step"), "1");
        trainer.ask(R"({"type":"reset"})");
        WAIT_UNTIL(desktop.read("Announcement").endsWith("saved 1 episode."));
        const QStringList saved = filesBelow(m_folder->path()).filter("episode 1");
        const Turn last = Episode::open(m_folder->filePath(saved.value(0))).value()->turn(1);
        QCOMPARE(jsonText(last.input), R"({"run":"6 * 7"})");
        QCOMPARE(last.reward(), 0.05);
        QCOMPARE(valueAt(last.rubric, "/0/score").get<double>(), 0.05);
        QCOMPARE(last.state->at("step_count").get<int>(), 1);

        desktop.click("Record all");
        SocketClient rollout(*desktop.studio.openTarget.server());
        rollout.ask(R"({"type":"reset"})");
        rollout.ask(R"({"type":"reset"})");
        desktop.click("Stop all (3 of 200)");
        WAIT_UNTIL(desktop.read("Announcement").endsWith("saved 3 episodes."));
        WAIT_FOR_EQUAL(filesBelow(m_folder->path()).filter(" episode ").size(), 4);

        const QSignalSpy reloaded(&desktop.studio.openTarget, &OpenTarget::reloaded);
        desktop.studio.openTarget.reload();
        WAIT_UNTIL(!reloaded.isEmpty() && desktop.isReady());
        QCOMPARE(reloaded[0][0].toInt(), 2);
        SocketClient returning(*desktop.studio.openTarget.server());
        returning.sendStep({{"run", "6 * 7"}});
        VERIFY_CONTAINS(jsonText(returning.receive()), "The episode was lost");
    }

    void aTrainingScriptIsWrittenFromTheTopBar()
    {
        Desktop desktop(m_folder->path(), "number_guessing");
        WAIT_UNTIL(desktop.isReady());
        const QString folder = m_folder->filePath("training");
        QVERIFY(writeFile(folder + "/train.py", "mine"));
        desktop.pick("Use from code", {"Write a TRL training script…"});
        desktop.chooseFile(folder);
        WAIT_UNTIL(desktop.find<QAbstractButton>("Replace"));
        QCOMPARE(readFile(folder + "/train.py").value(), "mine");
        desktop.click("Replace");
        WAIT_UNTIL(desktop.read("Message").contains("train.py trains on 1000 seeds"));
        VERIFY_CONTAINS(readFile(folder + "/environment.py").value(),
                        "async def act(self, /, *, guess: int) -> str:");
    }
};

REGISTER_TEST(SavedEpisodesTest);

} // namespace es::testing

#include "savedepisodestest.moc"
