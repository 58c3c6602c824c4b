#include "tests/support/projects.h"

#include "core/studio/workspace.h"

#include <QSignalSpy>
#include <QTemporaryDir>

namespace es::testing {

class LoopTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Settings> m_settings;
    std::optional<Workspace> m_workspace;
    QString m_project;

    PlaySession &play() { return m_workspace->play(); }
    bool isSettled()
    {
        return m_workspace->status() == Workspace::Status::Running && !play().isBusy()
               && !m_workspace->kept().isRunning();
    }

    void restartStudio(quint16 port = 0)
    {
        m_workspace.emplace(*m_settings, builtIns(), port, m_folder->filePath("episodes"));
        m_workspace->host().setPython(TESTS_PYTHON);
    }

    bool playCounter(std::initializer_list<const char *> actions)
    {
        if (!m_workspace->target())
            m_workspace->openTrusted(m_project);
        for (const char *action : actions) {
            if (!QTest::qWaitFor([this] { return isSettled(); }, patience))
                return false;
            play().step(json(QString(action).replace('\'', '"')));
        }
        return QTest::qWaitFor([this] { return isSettled(); }, patience);
    }

    bool save(const QByteArray &before, const QByteArray &after)
    {
        const QSignalSpy reloads(&*m_workspace, &Workspace::reloaded);
        return replaceInFile(m_project + "/rules.py", before, after)
               && QTest::qWaitFor([&] { return !reloads.isEmpty() && isSettled(); }, patience);
    }

    QString problems()
    {
        QStringList summaries;
        for (const ProblemList::Entry &entry : m_workspace->problems().entries())
            summaries.append(entry.error.summary().remove(m_project + '/'));
        return summaries.join('\n');
    }

    QString logText()
    {
        QString text;
        for (const RunLog::Line &line : m_workspace->log().lines())
            text += line.text + '\n';
        return text;
    }

private slots:
    void init()
    {
        m_workspace.reset();
        m_settings.reset();
        m_folder.emplace();
        m_settings.emplace(m_folder->filePath("settings.ini"));
        m_project = writeCounterProject(m_folder->filePath("their env é"));
        restartStudio();
    }

    void nothingRunsUntilItIsTrusted()
    {
        QVERIFY(replaceInFile(m_project + "/rules.py", "def", "open('../ran', 'w')\ndef"));
        m_workspace->open(m_project);
        m_workspace->reload();
        QCOMPARE(m_workspace->status(), Workspace::Status::Untrusted);
        QVERIFY(!m_workspace->host().runner() && !m_workspace->host().isStarting());
        restartStudio();
        m_workspace->reopenLast();
        QCOMPARE(m_workspace->status(), Workspace::Status::Untrusted);
        QVERIFY(!QFile::exists(m_folder->filePath("ran")));

        m_workspace->setTrusted(true);
        WAIT_UNTIL(isSettled());
        QVERIFY(QFile::exists(m_folder->filePath("ran")));
        restartStudio();
        m_workspace->reopenLast();
        WAIT_UNTIL(isSettled());
    }

    void aSaveReplaysTheEpisodeAndMarksTheFirstChange()
    {
        QVERIFY(playCounter({"{'add': 2}", "{'add': 1}", "{'add': 1}"}));
        const QUrl url = m_workspace->url();
        QVERIFY(save("1.0", "1.3"));
        QCOMPARE(play().replayedSteps(), 3);
        QCOMPARE(play().divergence()->first->summary(), "step 2: reward 1.0 → 1.3");
        QVERIFY(save("1.3", "1.0"));
        QVERIFY(!play().divergence());
        QCOMPARE(m_workspace->url(), url);
    }

    void brokenCodeKeepsTheEpisodeForTheNextSave()
    {
        QVERIFY(playCounter({"{'add': 2}", "{'add': 1}"}));
        QVERIFY(replaceInFile(m_project + "/rules.py", "return", "retrun"));
        WAIT_FOR_EQUAL(m_workspace->status(), Workspace::Status::Failed);
        QCOMPARE(problems(), "rules.py:2: SyntaxError: invalid syntax");
        QCOMPARE(play().episode()->stepCount(), 2);

        QVERIFY(save("retrun 1.0", "return {}['bonus']"));
        WAIT_FOR_EQUAL(problems(), "rules.py:2: KeyError: 'bonus'");
        QCOMPARE(play().divergence()->first->step, 2);
        QVERIFY(save("{}['bonus']", "1.0"));
        QCOMPARE(play().replayedSteps(), 2);
        QCOMPARE(problems(), "");
    }

    void aCrashIsAProblemAndTheEpisodeComesBack()
    {
        QVERIFY(playCounter({"{'add': 2}"}));
        play().step({{"run", "os.abort()"}});
        WAIT_FOR_EQUAL(problems(), "app.py:12: The environment's process ended by a signal: Aborted.");
        m_workspace->reload();
        WAIT_UNTIL(isSettled());
        QCOMPARE(play().episode()->stepCount(), 1);
    }

    void withoutReplayNoStepIsRepeated()
    {
        QVERIFY(playCounter({"{'run': 'os.mkdir(os.getcwd() + chr(33))'}"}));
        m_workspace->setReplaysAfterSave(false);
        QVERIFY(QDir().rmdir(m_project + '!')
                && m_workspace->keepAsTest("makes a folder", *m_workspace->play().episode()));
        QVERIFY(save("1.0", "1.3"));
        QCOMPARE(play().episode()->stepCount(), 0);
        QVERIFY(!QFile::exists(m_project + '!'));
    }

    void keptEpisodesRunAfterEachSaveAwayFromTheLiveOne()
    {
        QVERIFY(playCounter({"{'add': 5}"}));
        QVERIFY(m_workspace->keepAsTest("win / 1", *m_workspace->play().episode()));
        VERIFY_CONTAINS(outcome(m_workspace->keepAsTest("win / 1", *m_workspace->play().episode())),
                        "Another episode");
        play().reset(std::nullopt);
        QVERIFY(playCounter({"{'add': 1}"}));
        QCOMPARE(m_workspace->kept().passed(), 1);

        QVERIFY(save("1.0", "1.3"));
        QCOMPARE(problems(), "Kept episode “win / 1” now differs at step 1: reward 1.0 → 1.3");
        QVERIFY(playCounter({"{'add': 1}"}));
        QCOMPARE(jsonText(play().lastTurn().observation()["total"]), "2");

        QVERIFY(m_workspace->kept().accept(KeptResult(*m_workspace->problems().entries().front().kept)));
        QVERIFY(save("0.0", "0.5"));
        QCOMPARE(problems(), "");
        QCOMPARE(m_workspace->kept().passed(), 1);
    }

    void outputGoesWithItsStepAndAFloodIsCut()
    {
        QVERIFY(playCounter({"{'run': 'print(11); print(12, end=str())'}", "{}",
                             "{'run': 'os.system(chr(115)+chr(101)+chr(113)+chr(32)+str(3000000))'}"}));
        const RunLog &log = m_workspace->log();
        QCOMPARE(log.printedAt(1), "11\n12");
        QCOMPARE(log.printedAt(2), "");
        QVERIFY(log.printedAt(3).startsWith("1\n2\n3\n"));
        WAIT_FOR_EQUAL(log.lines().back().text, "3000000");
        VERIFY_CONTAINS(logText(), " lines left out]");
        QVERIFY(log.lines().size() <= RunLog::mostLines);
    }

    void aSecretReachesTheProcessAndNoFileOrLog()
    {
        ProjectChoices &choices = m_workspace->choices();
        choices.setVariables(m_project, {{"WORD", "mine"}});
        choices.setSecrets(m_project, {{"KEY", "hunter2-hunter2"}}, [](const Result<> &) {});
        QVERIFY(playCounter({"{'run': 'print(os.environ[chr(75) + chr(69) + chr(89)])'}",
                             "{'run': 'int(os.environ[chr(75) + chr(69) + chr(89)])'}"}));
        QCOMPARE(textOf(play().episode()->turn(0).observation()["word"]), "mine");
        QCOMPARE(m_workspace->log().printedAt(1), "<secret:KEY>");
        WAIT_UNTIL(problems().contains("'<secret:KEY>'"));
        QString everything = logText() + m_workspace->problems().entries().front().details;
        m_workspace.reset();
        m_settings.reset();
        for (const QString &file : filesBelow(m_folder->path()))
            everything += readText(m_folder->filePath(file)).value();
        QVERIFY(everything.contains("secrets=KEY"));
        QVERIFY(!everything.contains("hunter2"));
    }

    // tests/test_keychain.py runs this again with a real keychain.
    void aSecretOutlastsTheProgramOnlyInAKeychain()
    {
        const bool hasKeychain = qEnvironmentVariableIsSet("TEST_KEYCHAIN");
        const Result<> stored = await<void>([this](auto done) {
            m_workspace->choices().setSecrets(m_project, {{"WORD", "hunter2-hunter2"}}, done);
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
        const auto port = static_cast<quint16>(m_workspace->url().port());
        m_workspace->open("echo");
        WAIT_UNTIL(!m_workspace->url().isEmpty());
        restartStudio(port);
        const QString other = writeCounterProject(m_folder->filePath("other"));
        for (const QString &target : {m_project, other, QString("echo"), m_project}) {
            m_workspace->openTrusted(target);
            WAIT_UNTIL(m_workspace->problem() || (isSettled() && !m_workspace->url().isEmpty()));
            QCOMPARE(m_workspace->url().port(), port);
        }
    }

    void aStartCanBeCancelledAndTriedAgain()
    {
        QVERIFY(replaceInFile(m_project + "/rules.py", "def",
                              "print('waiting'); import time; time.sleep(600)\ndef"));
        m_workspace->openTrusted(m_project);
        WAIT_UNTIL(logText().contains("waiting"));
        m_workspace->cancelStart();
        QCOMPARE(m_workspace->status(), Workspace::Status::Failed);
        QVERIFY(replaceInFile(m_project + "/rules.py", "600", "0"));
        m_workspace->reload();
        WAIT_UNTIL(isSettled());
    }

    void aFolderWithSeveralProjectsAsksWhich()
    {
        const QString other = writeCounterProject(m_folder->filePath("deep/er"));
        const QSignalSpy asked(&*m_workspace, &Workspace::choiceNeeded);
        m_workspace->open(m_folder->path());
        QCOMPARE(asked.at(0).at(1).toStringList(), QStringList({m_project, other}));
        m_workspace->open(m_folder->filePath("deep"));
        QCOMPARE(m_workspace->project()->folder, other);
    }

    void aCppProjectIsRebuiltAndReplayed()
    {
        QVERIFY(m_workspace->createProject({"dice", "cpp", m_folder->path()}));
        m_project = m_folder->filePath("dice");
        QVERIFY(playCounter({"{'move': 'hold'}"}));
        QCOMPARE(m_workspace->kept().passed(), 1);
        const QString rules = m_project + "/src/environment.cpp";
        QVERIFY(replaceInFile(rules, "--m_table.turnsLeft;", "--m_table.absent;"));
        WAIT_FOR_EQUAL(m_workspace->status(), Workspace::Status::Failed);
        VERIFY_CONTAINS(problems(), "src/environment.cpp:34: ");
        QVERIFY(
            replaceInFile(rules, "--m_table.absent;", "m_table.turnsLeft -= 2; __builtin_printf(\"held\");"));
        WAIT_UNTIL(play().divergence() && isSettled());
        QCOMPARE(play().divergence()->first->summary(), "step 1: observation.turns_left 4 → 3");
        QCOMPARE(m_workspace->log().printedAt(1), "held");
    }
};

REGISTER_TEST(LoopTest);

} // namespace es::testing

#include "looptest.moc"
