#include "tests/support/network.h"
#include "tests/support/projects.h"

#include "core/base/userfolders.h"
#include "core/client/remoteclient.h"
#include "core/shapes/captions.h"
#include "core/studio/studio.h"

#include <QSignalSpy>
#include <QTcpServer>
#include <QTemporaryDir>

namespace es::testing {

class StudioTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Settings> m_settings;
    std::optional<Studio> m_studio;

    PlayModel &play() { return m_studio->play; }
    bool isSettled()
    {
        return m_studio->openTarget.status() == OpenTarget::Status::Running && !play().isBusy();
    }

    QString open(const QString &target)
    {
        const QObject listener;
        return outcome(await<void>([&](auto done) {
            connect(&m_studio->openTarget, &OpenTarget::opened, &listener, [done] { done({}); });
            connect(&m_studio->opener, &Opener::openFailed, &listener,
                    [done](const Error &error) { done(Failure(error)); });
            m_studio->opener.open(target);
        }));
    }

private slots:
    void init()
    {
        m_folder.emplace();
        m_settings.emplace(m_folder->filePath("settings.ini"));
        m_studio.emplace(*m_settings, builtIns(), 0, m_folder->filePath("episodes"));
    }

    void cleanup()
    {
        m_studio.reset();
        m_settings.reset();
    }

    void losesNoActionAndDropsThoseAfterTheEnd()
    {
        QCOMPARE(open("grid_world"), "ok");
        WAIT_UNTIL(isSettled());
        QVERIFY(play().resetArguments()["seed"].is_number());
        for (const char *move :
             {"DOWN", "DOWN", "DOWN", "DOWN", "RIGHT", "RIGHT", "RIGHT", "RIGHT", "UP", "UP"})
            play().step({{"action", move}});
        WAIT_UNTIL(isSettled());
        QCOMPARE(play().episode()->stepCount(), 8);
        QCOMPARE(rewardCaption(play().episode()->facts(8).total), "0.30");
        Timeline &timeline = m_studio->timeline;
        timeline.setCursor(2);
        QCOMPARE(
            jsonText({timeline.previous().field("/state/agent_x"), timeline.shown().field("/state/agent_x")}),
            "[1,2]");
    }

    void aFailedOpenKeepsWhatWasOpen()
    {
        QCOMPARE(open("grid_world"), "ok");
        WAIT_UNTIL(isSettled());
        QVERIFY(writeFile(m_folder->filePath("bad.yaml"), "map: S?"));
        VERIFY_CONTAINS(open(m_folder->filePath("bad.yaml")), "unknown symbol");
        VERIFY_CONTAINS(open(QCoreApplication::applicationDirPath() + "/probe_plugin.so"),
                        "Serve it with envhost");
        const QUrl closedPort = startServer(builtIn("echo"))->url();
        VERIFY_CONTAINS(open(closedPort.toString()), "cannot be reached");
        QCOMPARE(m_studio->openTarget.title(), "grid_world");
        QVERIFY(play().canStep());
        QVERIFY(m_settings->recentTargets().isEmpty());
    }

    void aBrowserProjectFollowsSavesAndAsksBeforeItVisitsAddresses()
    {
        const QString folder = NewProject{"errands", "openapp", m_folder->path()}.create().value();
        const auto save = [&](const QByteArray &text) { return writeFile(folder + "/openapp.yaml", text); };
        QVERIFY(save("max_steps: 9"));
        QCOMPARE(open(folder), "ok");
        WAIT_UNTIL(isSettled());
        play().step({{"action_type", "goto"}, {"url", "/maps"}});
        WAIT_UNTIL(isSettled());
        QVERIFY(!play().episode()->isDone());

        QVERIFY(save("version: 1\nmax_step: 9"));
        WAIT_UNTIL(m_studio->openTarget.problem().has_value());
        QCOMPARE(m_studio->openTarget.problem()->place, folder + "/openapp.yaml:2");

        const QByteArray task =
            "task_name: look\ntasks: {look: {goal: Open the map., want: {open: /maps}}}\n";
        QVERIFY(save(task));
        WAIT_UNTIL(play().episode()->isDone());

        QVERIFY(save(task + "allowed_origins: http://localhost:1"));
        WAIT_UNTIL(m_studio->openTarget.status() == OpenTarget::Status::Untrusted);
        QVERIFY(!play().canStep() && !m_studio->openTarget.clientCount());
        m_studio->openTarget.setTrusted(true);
        WAIT_UNTIL(isSettled() && play().episode()->isDone());
    }

    void aSaveReplaysTheEpisodeAndABrokenOneKeepsIt()
    {
        QVERIFY(m_studio->opener.createProject({"maze", "grid", m_folder->path()}));
        WAIT_UNTIL(isSettled());
        play().step({{"action", "RIGHT"}});
        WAIT_UNTIL(isSettled());
        const QString reset = jsonText(play().resetArguments());

        QVERIFY(writeFile(m_folder->filePath("maze/level.yaml"), "map: S?"));
        WAIT_UNTIL(m_studio->openTarget.problem().has_value());
        QCOMPARE(play().episode()->stepCount(), 1);

        QVERIFY(writeFile(m_folder->filePath("maze/level.yaml"), "map: SG"));
        WAIT_UNTIL(play().episode()->isDone());
        QVERIFY(!m_studio->openTarget.problem());
        QCOMPARE(jsonText(play().resetArguments()), reset);
        QCOMPARE(filesBelow(m_folder->filePath("episodes")).size(), 1);
    }

    void aSaveThatEndsTheEpisodeEarlyLosesNoAction()
    {
        const QString level = m_folder->filePath("level.yaml");
        QVERIFY(writeFile(level, "map: S...."));
        QCOMPARE(open(level), "ok");
        WAIT_UNTIL(isSettled());
        for (int moves = 0; moves < 3; ++moves)
            play().step({{"action", "RIGHT"}});
        WAIT_UNTIL(isSettled());
        QVERIFY(writeFile(level, "map: S~..."));
        WAIT_UNTIL(play().episode()->isDone());
        QVERIFY(writeFile(level, "map: So..."));
        WAIT_FOR_EQUAL(play().episode()->stepCount(), 3);

        QVERIFY(writeFile(level, "map: S.#.."));
        WAIT_UNTIL(isSettled() && play().divergedReplay() && play().divergedReplay()->first->step == 2);
        play().acceptReplay();
        m_studio->openTarget.reload();
        WAIT_UNTIL(isSettled());
        QVERIFY(play().replayedSteps() == 3 && !play().divergedReplay());
    }

    void aConnectedClientGetsASavedLevelAtItsNextReset()
    {
        const QString level = m_folder->filePath("level.yaml");
        QVERIFY(writeFile(level, "map: S...."));
        QCOMPARE(open(level), "ok");
        RemoteClient trainer(m_studio->openTarget.url());
        QVERIFY(await<Description>([&](auto done) { trainer.open(done); }));
        const auto moveRight = [&] {
            const Json result = send(trainer, {Request::Kind::Step, {{"action", "RIGHT"}}}).value();
            return jsonText({result["observation"]["y"], result["done"]});
        };
        QCOMPARE(moveRight(), "[1,false]");
        const QSignalSpy reloads(&m_studio->openTarget, &OpenTarget::reloaded);
        QVERIFY(writeFile(level, "map: SG"));
        WAIT_UNTIL(!reloads.isEmpty());
        QCOMPARE(moveRight(), "[2,false]");
        QVERIFY(send(trainer, {Request::Kind::Reset}));
        QCOMPARE(moveRight(), "[1,true]");
    }

    void playsOnWhenItsPortIsTaken()
    {
        QTcpServer squatter;
        QVERIFY(squatter.listen(QHostAddress::LocalHost));
        m_studio.emplace(*m_settings, builtIns(), squatter.serverPort(), m_folder->filePath("episodes"));
        QCOMPARE(open("echo"), "ok");
        WAIT_UNTIL(isSettled());
        VERIFY_CONTAINS(m_studio->openTarget.problem()->message, "another program is using it");
        QVERIFY(m_studio->openTarget.url().isEmpty());

        squatter.close();
        for (const char *target : {"grid_world", "echo"}) {
            QCOMPARE(open(target), "ok");
            QVERIFY(!m_studio->openTarget.problem() && m_studio->openTarget.url().port() > 0);
        }
    }

    void remembersShipChoicesForEachProject()
    {
        ShipModel &shipping = m_studio->ship;
        QVERIFY(m_studio->opener.createProject({"one", "grid", m_folder->path()}));
        shipping.setChoices({.destination = Destination::Registry,
                             .variables = {{"A", "1"}},
                             .registry = " example.org/me ",
                             .tag = "v2",
                             .included = {"a, b"}});
        QVERIFY(m_studio->opener.createProject({"two", "grid", m_folder->path()}));
        QVERIFY(shipping.needsSignIn());
        QCOMPARE(open(m_folder->filePath("one")), "ok");
        VERIFY_CONTAINS(shipping.command().line(), "one --registry example.org/me --tag v2");
        QCOMPARE(shipping.choices().included, QStringList{"a, b"});
        QCOMPARE(shipping.choices().variables["A"], "1");
    }

    void aProjectIsEditedPlayedAndCheckedWithNoWindow()
    {
        QVERIFY(m_studio->opener.createProject({"maze", "grid", m_folder->path()}));
        WAIT_UNTIL(isSettled());
        Document &level = m_studio->documents.open(m_folder->filePath("maze/level.yaml"));
        level.setText("version: 1\nmap: |\n  SG\n");
        QCOMPARE(m_studio->documents.unsavedTexts().keys(), QStringList(level.path()));
        const QSignalSpy reloaded(&m_studio->openTarget, &OpenTarget::reloaded);
        QVERIFY(m_studio->documents.saveAll());
        WAIT_UNTIL(!reloaded.isEmpty() && isSettled());
        play().step({{"action", "RIGHT"}});
        WAIT_UNTIL(isSettled());
        QVERIFY(play().lastTurn().done());

        m_studio->check.start();
        WAIT_UNTIL(!m_studio->check.isBusy());
        QCOMPARE(m_studio->check.report().resultOf(Check::Level)->note, "The goal is 1 step away.");
        QVERIFY(m_studio->check.report().resultOf(Check::TestEpisodes)->status
                == CheckResult::Status::Failed);
    }

    void aSaveDuringShippingOutdatesItsCheck()
    {
        QVERIFY(m_studio->opener.createProject({"maze", "grid", m_folder->path()}));
        CheckReport report;
        report.target = m_studio->openTarget.targetText();
        for (const bool saves : {true, false}) {
            emit m_studio->ship.jobReplaced();
            if (saves) {
                QVERIFY(replaceInFile(m_folder->filePath("maze/level.yaml"), "goal: 1.0", "goal: 0.75"));
                m_studio->openTarget.reload();
            }
            emit m_studio->ship.checked(report);
            QCOMPARE(m_studio->check.isOutdated(), saves);
        }
    }

    void inspectTakesPlaysResetArgumentsWithoutItsTask()
    {
        QCOMPARE(open("number_guessing"), "ok");
        WAIT_UNTIL(isSettled());
        play().reset(1, json(R"({"max_value": 10, "max_guesses": 3})"));
        WAIT_UNTIL(isSettled());
        play().setTask({.reset = json(R"({"max_value": 10})")});
        const QString command = m_studio->inspect.command().value().line();
        QVERIFY2(command.contains("max_guesses") && !command.contains("max_value"), qPrintable(command));
    }

    void anAcceptedTestEpisodeIsCountedOnce()
    {
        const QString folder = NewProject{"maze", "grid", m_folder->path()}.create().value();
        QVERIFY(copyFile(folder + "/tests/episodes/a win.jsonl", folder + "/tests/episodes/again.jsonl"));
        QVERIFY(replaceInFile(folder + "/level.yaml", "goal: 1.0", "goal: 0.75"));
        QCOMPARE(open(folder), "ok");
        TestEpisodes &tests = m_studio->tests;
        WAIT_UNTIL(tests.total() == 2 && !tests.isRunning());
        QCOMPARE(tests.passed(), 0);
        const TestResult changed = m_studio->openTarget.problems().entries().at(0).test.value();
        QVERIFY(tests.accept(changed) && tests.accept(changed));
        QCOMPARE(tests.passed(), 1);
    }

    void aLatin1LevelOpensAndIsConverted()
    {
        const QString text = "version: 1\r\ntiles: {é: {kind: hazard}}\r\nmap: |\r\n  SéG\r\n";
        const QString path = m_folder->filePath("old.yaml");
        QVERIFY(writeFile(path, text.toLatin1()));
        QCOMPARE(open(path), "ok");
        QCOMPARE(m_studio->openTarget.problem().value().place, path + ":2");
        m_studio->openTarget.convertToUtf8();
        WAIT_UNTIL(isSettled());
        QCOMPARE(readFile(path).value(), text.toUtf8());
        QVERIFY(!m_studio->openTarget.canConvertToUtf8());
    }

    void readsTheSettingsOfFormat1()
    {
        QVERIFY(copyFile(TESTS_DIR "/fixtures/settings_1.ini", m_folder->filePath("old.ini")));
        Settings settings(m_folder->filePath("old.ini"));
        QCOMPARE(settings.recentTargets(), QStringList({"/projects/café, too", "http://127.0.0.1:8000"}));
        Studio studio(settings, builtIns(), 0, m_folder->filePath("episodes"));
        studio.opener.reopenLast();
        QCOMPARE(studio.openTarget.title(), "echo");
    }

    void readsStoredBreakpoints()
    {
        QVERIFY(copyFile(TESTS_DIR "/fixtures/settings_2.ini", m_folder->filePath("old.ini")));
        Settings settings(m_folder->filePath("old.ini"));
        const QString project = writeCounterProject(m_folder->filePath("quiz"));
        settings.setValue(Settings::keyFor("edit", project, "breakpoints"),
                          settings.value(Settings::keyFor("edit", "/projects/quiz", "breakpoints")));
        Studio studio(settings, builtIns(), 0, m_folder->filePath("episodes"));
        studio.opener.open(project);
        QCOMPARE(studio.debug.breakpoints().of("/projects/quiz/rules.py").value(2), "total > 1");
        QVERIFY(!studio.assist.server().isEnabled());
    }

    void leavesNewerSettingsAlone()
    {
        const QByteArray newer = "[General]\nformat=2\nrecent=a\n";
        QVERIFY(writeFile(m_folder->filePath("new.ini"), newer));
        {
            Settings settings(m_folder->filePath("new.ini"));
            QCOMPARE(settings.problem()->code, ErrorCode::NewerFormat);
            settings.addRecentTarget("b");
            QCOMPARE(settings.recentTargets(), QStringList{"b"});
        }
        QCOMPARE(readFile(m_folder->filePath("new.ini")).value(), newer);
    }

    void aSecretThatCannotBeReadIsNotWrittenOver()
    {
        const QString folder = QDir(m_folder->path()).canonicalPath();
        m_settings->setValue(Settings::keyFor("project", folder, "secrets"), QStringList{"FIRST", "SECOND"});
        ProjectChoices &choices = m_studio->user.choices;
        Variables secrets = await<Variables>([&](auto done) { choices.readSecrets(folder, done); }).value();
        QCOMPARE(secrets.values(), QStringList({"", ""}));
        secrets["FIRST"] = "typed";
        for (int attempt = 0; attempt < 2; ++attempt) {
            const Result<> stored =
                await<void>([&](auto done) { choices.setSecrets(folder, secrets, done); });
            VERIFY_CONTAINS(outcome(stored), "gave the value of SECOND,");
        }
        QCOMPARE(await<Variables>([&](auto done) { choices.readSecrets(folder, done); }).value(), secrets);
    }

    void saysOnceThatTheSettingsCannotBeSaved()
    {
        QVERIFY(writeFile(m_folder->filePath("file"), "taken"));
        Settings settings(m_folder->filePath("file/settings.ini"));
        int failures = 0;
        connect(&settings, &Settings::writingFailed, [&] { ++failures; });
        settings.addRecentTarget("a");
        WAIT_UNTIL(settings.problem());
        settings.addRecentTarget("b");
        QTest::qWait(10);
        QCOMPARE(failures, 1);
        QCOMPARE(settings.recentTargets(), QStringList({"b", "a"}));
    }

    void shippingCanBeCancelledWhileItWaitsForTheKeychain()
    {
        ShipModel &shipping = m_studio->ship;
        QVERIFY(m_studio->opener.createProject({"maze", "grid", m_folder->path()}));
        const QString folder = QDir(m_studio->openTarget.project()->folder).canonicalPath();
        m_settings->setValue(Settings::keyFor("project", folder, "spaceSecrets"), QStringList{"KEY"});
        shipping.start();
        QVERIFY(shipping.waitsFor() == ShipModel::Wait::Keychain);
        shipping.cancel();
        QVERIFY(await<Variables>([&](auto done) { shipping.readSecrets(done); }));
        QVERIFY(!shipping.isDue() && !shipping.job());
    }
};

REGISTER_TEST(StudioTest);

} // namespace es::testing

#include "studiotest.moc"
