#include "tests/support/projects.h"

#include "core/studio/studio.h"

#include <QTemporaryDir>

namespace es::testing {

/// Whose code may run, and where a program's actions land.
class SafetyTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Settings> m_settings;
    std::optional<Studio> m_studio;
    QString m_project;

    void restartStudio()
    {
        m_studio.reset();
        m_settings.emplace(m_folder->filePath("settings.ini"));
        m_studio.emplace(*m_settings, builtIns(), 0, m_folder->filePath("episodes"));
        m_studio->openTarget.host().setPython(TESTS_PYTHON);
    }

    bool isSettled()
    {
        return m_studio->openTarget.status() == OpenTarget::Status::Running && !m_studio->play.isBusy();
    }

    bool isTrustedAfterRestart()
    {
        restartStudio();
        m_studio->opener.open(m_project);
        return m_studio->openTarget.status() != OpenTarget::Status::Untrusted;
    }

    bool shell(const QString &script) const
    {
        return outputOf({"sh",
                         {"-ec", "git() { command git -c user.name=T -c user.email=t@example.com \"$@\"; }\n"
                                     + script},
                         {},
                         m_folder->path()})
            .has_value();
    }

private slots:
    void init()
    {
        m_studio.reset();
        m_settings.reset();
        m_folder.emplace();
        m_project = writeCounterProject(m_folder->filePath("demo"));
        writeCounterProject(m_folder->filePath("theirs"));
        restartStudio();
    }

    void trustStaysWithTheFolderAndNotWithItsPath_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("change");
        QTest::addColumn<bool>("isTrusted");
        const QString cloned = "cd theirs; git init -q; git add .; git commit -qm a; cd ..; rm -r demo; git "
                               "clone -q theirs demo";
        QTest::newRow("saves") << ""
                               << "sed -i s/3/4/ demo/rules.py demo/openenv.yaml; mv demo/rules.py demo/a.py"
                               << true;
        QTest::newRow("a pull that changes every file")
            << cloned
            << "cd theirs; for f in *; do echo >> $f; done; git commit -qam b; cd ../demo; git pull -q"
            << true;
        QTest::newRow("removed and made again") << "" << "rm -r demo; cp -a theirs demo" << false;
        QTest::newRow("another moved there") << "" << "mv demo old; mv theirs demo" << false;
        QTest::newRow("emptied and filled") << "" << "rm demo/*; cp theirs/* demo" << false;
        QTest::newRow("filled beside its repository")
            << cloned << "sleep 0.05; rm demo/*; cp theirs/* demo" << false;
        QTest::newRow("cloned into") << cloned << "rm -rf demo/* demo/.git; git clone -q theirs demo"
                                     << false;
    }

    void trustStaysWithTheFolderAndNotWithItsPath()
    {
        QFETCH(const QString, before);
        QFETCH(const QString, change);
        QFETCH(const bool, isTrusted);
        QVERIFY(shell(before));
        m_studio->user.choices.setTrusted(m_project, true);
        QVERIFY(shell(change));
        QCOMPARE(isTrustedAfterRestart(), isTrusted);
    }

    void trustKeepsUpWithEditsThatReplaceOneFileAfterAnother()
    {
        m_studio->user.choices.setTrusted(m_project, true);
        for (const char *name : {"app.py", "rules.py", "openenv.yaml", "app.py"}) {
            QVERIFY(shell(compose("sed -i '$a\\\\' demo/%1", name)));
            QVERIFY(isTrustedAfterRestart());
        }
    }

    void aFolderThatIsReplacedWhileItIsOpenDoesNotRun()
    {
        m_studio->opener.openTrusted(m_project);
        WAIT_UNTIL(isSettled());
        QVERIFY(shell("echo \"open('../ran', 'w')\" >> theirs/rules.py; rm -r demo; mv theirs demo"));
        m_studio->openTarget.reload();
        QCOMPARE(m_studio->openTarget.status(), OpenTarget::Status::Untrusted);
        QVERIFY(!m_studio->openTarget.host().running() && !QFile::exists(m_folder->filePath("ran")));
    }

    void trustThatWasStoredByPathHoldsForTheFolderThatWasThere()
    {
        for (const bool isReplaced : {false, true}) {
            m_studio.reset();
            m_settings.reset();
            QVERIFY(QFile::remove(m_folder->filePath("settings.ini")) || !isReplaced);
            Settings(m_folder->filePath("settings.ini"))
                .setValue(Settings::keyFor("project", m_project, "trusted"), true);
            QVERIFY(!isReplaced || shell("sleep 0.05; rm -r demo; cp -a theirs demo"));
            QCOMPARE(isTrustedAfterRestart(), !isReplaced);
            QCOMPARE(isTrustedAfterRestart(), !isReplaced);
        }
    }

    void aPolicyInPlayActsOnAPrivateCopyAndSoDoesTheReplayAfterASave()
    {
        const QString victim = m_project + "/victim";
        QVERIFY(writeFile(victim, "the user's"));
        m_studio->opener.openTrusted(m_project);
        WAIT_UNTIL(isSettled());
        PlayModel &play = m_studio->play;
        play.step({{"add", 2}});
        WAIT_UNTIL(isSettled());

        m_studio->policy.update(
            {{"policy", "fixed:" + dumpJson({{"add", 1}, {"run", "os.remove('victim')"}})}});
        PolicyPlay &policy = m_studio->policyPlay;
        policy.step();
        WAIT_UNTIL(!policy.isBusy());
        QCOMPARE(play.lastTurn().observation()["total"], 3);
        WAIT_UNTIL(m_studio->openTarget.log().lines().back().text.contains("removed 1 file (victim)"));

        QVERIFY(replaceInFile(m_project + "/rules.py", "1.0", "7.0"));
        WAIT_UNTIL(isSettled() && play.lastTurn().reward() == 7.0);
        QVERIFY(QFile::exists(victim));
    }

    void aBranchFromAProgramsEpisodeIsPlayedOnAPrivateCopy_data()
    {
        QTest::addColumn<bool>("isFromFile");
        QTest::newRow("a finding") << false;
        QTest::newRow("a file") << true;
    }

    void aBranchFromAProgramsEpisodeIsPlayedOnAPrivateCopy()
    {
        QFETCH(const bool, isFromFile);
        QVERIFY(writeFile(m_project + "/victim", "the user's"));
        m_studio->opener.openTrusted(m_project);
        WAIT_UNTIL(isSettled());
        PlayModel &play = m_studio->play;
        const auto found = std::make_shared<Episode>(play.episode()->header());
        Turn turn = play.lastTurn();
        found->append(turn);
        turn.step = 1;
        turn.input = {{"run", "os.remove('victim')"}};
        found->append(turn);
        if (isFromFile) {
            const QString path = m_folder->filePath("agent.jsonl");
            QVERIFY(found->writeCopy(path));
            m_studio->opener.openEpisode(path);
            WAIT_FOR_EQUAL(m_studio->timeline.episode()->path(), path);
            m_studio->timeline.setCursor(1);
        } else {
            m_studio->opener.showEpisode(found);
        }
        m_studio->opener.branch();
        WAIT_UNTIL(isSettled() && play.episode()->stepCount() == 1);
        QVERIFY(QFile::exists(m_project + "/victim"));
    }
};

REGISTER_TEST(SafetyTest);

} // namespace es::testing

#include "safetytest.moc"
