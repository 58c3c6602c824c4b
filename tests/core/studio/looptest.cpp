#include "tests/support/projects.h"

#include "core/studio/studio.h"

#include <QSignalSpy>
#include <QTemporaryDir>

namespace es::testing {

class LoopTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Settings> m_settings;
    std::optional<Studio> m_studio;
    QString m_project;

    PlayModel &play() { return m_studio->play; }
    bool isSettled()
    {
        return m_studio->openTarget.status() == OpenTarget::Status::Running && !play().isBusy()
               && !m_studio->tests.isRunning();
    }

    void restartStudio(quint16 port = 0)
    {
        m_studio.emplace(*m_settings, builtIns(), port, m_folder->filePath("episodes"));
        m_studio->openTarget.host().setPython(TESTS_PYTHON);
    }

    bool playCounter(std::initializer_list<const char *> actions)
    {
        if (!m_studio->openTarget.target())
            m_studio->opener.openTrusted(m_project);
        for (const char *action : actions) {
            if (!QTest::qWaitFor([this] { return isSettled(); }, timeout))
                return false;
            play().step(json(QString(action).replace('\'', '"')));
        }
        return QTest::qWaitFor([this] { return isSettled(); }, timeout);
    }

    bool save(const QByteArray &before, const QByteArray &after)
    {
        const QSignalSpy reloads(&m_studio->openTarget, &OpenTarget::reloaded);
        return replaceInFile(m_project + "/rules.py", before, after)
               && QTest::qWaitFor([&] { return !reloads.isEmpty() && isSettled(); }, timeout);
    }

    QString problems()
    {
        QStringList summaries;
        for (const ProblemList::Entry &entry : m_studio->openTarget.problems().entries())
            summaries.append(entry.error.summary().remove(m_project + '/'));
        return summaries.join('\n');
    }

    QString logText()
    {
        QString text;
        for (const RunLog::Line &line : m_studio->openTarget.log().lines())
            text += line.text + '\n';
        return text;
    }

private slots:
    void init()
    {
        m_studio.reset();
        m_settings.reset();
        m_folder.emplace();
        m_settings.emplace(m_folder->filePath("settings.ini"));
        m_project = writeCounterProject(m_folder->filePath("their env é"));
        restartStudio();
    }

    void nothingRunsUntilItIsTrusted()
    {
        QVERIFY(replaceInFile(m_project + "/rules.py", "def", "open('../ran', 'w')\ndef"));
        m_studio->opener.open(m_project);
        m_studio->openTarget.reload();
        QCOMPARE(m_studio->openTarget.status(), OpenTarget::Status::Untrusted);
        QVERIFY(!m_studio->openTarget.host().running() && !m_studio->openTarget.host().isStarting());
        restartStudio();
        m_studio->opener.reopenLast();
        QCOMPARE(m_studio->openTarget.status(), OpenTarget::Status::Untrusted);
        QVERIFY(!QFile::exists(m_folder->filePath("ran")));

        m_studio->openTarget.setTrusted(true);
        WAIT_UNTIL(isSettled());
        QVERIFY(QFile::exists(m_folder->filePath("ran")));
        restartStudio();
        m_studio->opener.reopenLast();
        WAIT_UNTIL(isSettled());
    }

    void aSaveReplaysTheEpisodeAndMarksTheFirstChange()
    {
        QVERIFY(playCounter({"{'add': 2}", "{'add': 1}", "{'add': 1}"}));
        const QUrl url = m_studio->openTarget.url();
        QVERIFY(save("1.0", "1.3"));
        QCOMPARE(play().replayedSteps(), 3);
        QCOMPARE(play().divergedReplay()->first->summary(), "step 2: reward 1.0 → 1.3");
        QVERIFY(save("1.3", "1.0"));
        QVERIFY(!play().divergedReplay());
        QCOMPARE(m_studio->openTarget.url(), url);
    }

    void brokenCodeKeepsTheEpisodeForTheNextSave()
    {
        QVERIFY(playCounter({"{'add': 2}", "{'add': 1}"}));
        QVERIFY(replaceInFile(m_project + "/rules.py", "return", "retrun"));
        WAIT_FOR_EQUAL(m_studio->openTarget.status(), OpenTarget::Status::Failed);
        QCOMPARE(problems(), "rules.py:2: SyntaxError: invalid syntax");
        QCOMPARE(play().episode()->stepCount(), 2);

        QVERIFY(save("retrun 1.0", "return {}['bonus']"));
        WAIT_FOR_EQUAL(problems(), "rules.py:2: KeyError: 'bonus'");
        QCOMPARE(play().divergedReplay()->first->step, 2);
        QVERIFY(save("{}['bonus']", "1.0"));
        QCOMPARE(play().replayedSteps(), 2);
        QCOMPARE(problems(), "");
    }

    void aCrashIsAProblemAndTheEpisodeComesBack()
    {
        QVERIFY(playCounter({"{'add': 2}"}));
        play().step({{"run", "os.abort()"}});
        WAIT_FOR_EQUAL(problems(), "app.py:12: The environment's process ended by a signal: Aborted.");
        m_studio->openTarget.reload();
        WAIT_UNTIL(isSettled());
        QCOMPARE(play().episode()->stepCount(), 1);
    }

    void withoutReplayNoStepIsRepeated()
    {
        QVERIFY(playCounter({"{'run': 'os.mkdir(os.getcwd() + chr(33))'}"}));
        m_studio->openTarget.setReplaysAfterSave(false);
        QVERIFY(QDir().rmdir(m_project + '!')
                && m_studio->tests.save("makes a folder", *m_studio->play.episode()));
        QVERIFY(save("1.0", "1.3"));
        QCOMPARE(play().episode()->stepCount(), 0);
        QVERIFY(!QFile::exists(m_project + '!'));
    }

    void testEpisodesRunAfterEachSaveAwayFromTheLiveOne()
    {
        QVERIFY(playCounter({"{'add': 5}"}));
        QVERIFY(m_studio->tests.save("win / 1", *m_studio->play.episode()));
        VERIFY_CONTAINS(outcome(m_studio->tests.save("win / 1", *m_studio->play.episode())),
                        "Another episode");
        play().reset(std::nullopt);
        QVERIFY(playCounter({"{'add': 1}"}));
        QCOMPARE(m_studio->tests.passed(), 1);

        QVERIFY(save("1.0", "1.3"));
        QCOMPARE(problems(), "Test episode “win / 1” now differs at step 1: reward 1.0 → 1.3");
        QVERIFY(playCounter({"{'add': 1}"}));
        QCOMPARE(jsonText(play().lastTurn().observation()["total"]), "2");

        QVERIFY(m_studio->tests.accept(TestResult(*m_studio->openTarget.problems().entries().front().test)));
        QVERIFY(save("0.0", "0.5"));
        QCOMPARE(problems(), "");
        QCOMPARE(m_studio->tests.passed(), 1);
    }

    void outputGoesWithItsStepAndAFloodIsCut()
    {
        QVERIFY(playCounter({"{'run': 'print(11); print(12, end=str())'}", "{}",
                             "{'run': 'os.system(chr(115)+chr(101)+chr(113)+chr(32)+str(3000000))'}"}));
        const RunLog &log = m_studio->openTarget.log();
        QCOMPARE(log.printedAt(1), "11\n12");
        QCOMPARE(log.printedAt(2), "");
        QVERIFY(log.printedAt(3).startsWith("1\n2\n3\n"));
        WAIT_FOR_EQUAL(log.lines().back().text, "3000000");
        VERIFY_CONTAINS(logText(), " lines left out]");
        QVERIFY(log.lines().size() <= RunLog::mostLines);
    }

    void aSecretReachesTheProcessAndNoFileOrLog()
    {
        ProjectChoices &choices = m_studio->user.choices;
        choices.setVariables(m_project, {{"WORD", "mine"}});
        choices.setSecrets(m_project, {{"KEY", "hunter2-hunter2"}}, [](const Result<> &) {});
        QVERIFY(playCounter({"{'run': 'print(os.environ[chr(75) + chr(69) + chr(89)])'}",
                             "{'run': 'int(os.environ[chr(75) + chr(69) + chr(89)])'}"}));
        QCOMPARE(textOf(play().episode()->turn(0).observation()["word"]), "mine");
        QCOMPARE(m_studio->openTarget.log().printedAt(1), "<secret:KEY>");
        WAIT_UNTIL(problems().contains("'<secret:KEY>'"));
        QString everything = logText() + m_studio->openTarget.problems().entries().front().details;
        m_studio.reset();
        m_settings.reset();
        for (const QString &file : filesBelow(m_folder->path()))
            everything += readText(m_folder->filePath(file)).value();
        QVERIFY(everything.contains("secrets=KEY"));
        QVERIFY(!everything.contains("hunter2"));
    }

    // tests/core/studio/test_keychain.py runs this again with a real keychain.
    void aSecretOutlastsTheProgramOnlyInAKeychain()
    {
        const bool hasKeychain = qEnvironmentVariableIsSet("TEST_KEYCHAIN");
        const Result<> stored = await<void>([this](auto done) {
            m_studio->user.choices.setSecrets(m_project, {{"WORD", "hunter2-hunter2"}}, done);
        });
        QVERIFY2(stored.has_value() == hasKeychain, qPrintable(outcome(stored)));
        restartStudio();
        QVERIFY(playCounter({}));
        QCOMPARE(jsonText(play().lastTurn().observation()["word"]),
                 hasKeychain ? "\"<secret:WORD>\"" : "null");
        QCOMPARE(problems(), hasKeychain ? "" : "The secret WORD has no value in this run.");
    }

    void aFixedPortPassesFromOneTargetToTheNext()
    {
        QVERIFY(playCounter({}));
        const auto port = static_cast<quint16>(m_studio->openTarget.url().port());
        m_studio->opener.open("echo");
        WAIT_UNTIL(!m_studio->openTarget.url().isEmpty());
        restartStudio(port);
        const QString other = writeCounterProject(m_folder->filePath("other"));
        for (const QString &target : {m_project, other, QString("echo"), m_project}) {
            m_studio->opener.openTrusted(target);
            WAIT_UNTIL(m_studio->openTarget.problem()
                       || (isSettled() && !m_studio->openTarget.url().isEmpty()));
            QCOMPARE(m_studio->openTarget.url().port(), port);
        }
    }

    void aStartCanBeCancelledAndTriedAgain()
    {
        QVERIFY(replaceInFile(m_project + "/rules.py", "def",
                              "print('waiting'); import time; time.sleep(600)\ndef"));
        m_studio->opener.openTrusted(m_project);
        WAIT_UNTIL(logText().contains("waiting"));
        m_studio->openTarget.cancelStart();
        QCOMPARE(m_studio->openTarget.status(), OpenTarget::Status::Failed);
        QVERIFY(replaceInFile(m_project + "/rules.py", "600", "0"));
        m_studio->openTarget.reload();
        WAIT_UNTIL(isSettled());
    }

    void aFolderWithSeveralProjectsAsksWhich()
    {
        const QString other = writeCounterProject(m_folder->filePath("deep/er"));
        const QSignalSpy asked(&m_studio->opener, &Opener::choiceNeeded);
        m_studio->opener.open(m_folder->path());
        QCOMPARE(asked.at(0).at(1).toStringList(), QStringList({m_project, other}));
        m_studio->opener.open(m_folder->filePath("deep"));
        QCOMPARE(m_studio->openTarget.project()->folder, other);
    }

    void aCppProjectIsRebuiltAndReplayed()
    {
        QVERIFY(m_studio->opener.createProject({"dice", "cpp", m_folder->path()}));
        m_project = m_folder->filePath("dice");
        QVERIFY(playCounter({"{'move': 'hold'}"}));
        QCOMPARE(m_studio->tests.passed(), 1);
        const QString rules = m_project + "/src/environment.cpp";
        QVERIFY(replaceInFile(rules, "--m_table.turnsLeft;", "--m_table.absent;"));
        WAIT_FOR_EQUAL(m_studio->openTarget.status(), OpenTarget::Status::Failed);
        VERIFY_CONTAINS(problems(), "src/environment.cpp:34: ");
        QVERIFY(
            replaceInFile(rules, "--m_table.absent;", "m_table.turnsLeft -= 2; __builtin_printf(\"held\");"));
        WAIT_UNTIL(play().divergedReplay() && isSettled());
        QCOMPARE(play().divergedReplay()->first->summary(), "step 1: observation.turns_left 4 → 3");
        QCOMPARE(m_studio->openTarget.log().printedAt(1), "held");
    }
};

REGISTER_TEST(LoopTest);

} // namespace es::testing

#include "looptest.moc"
