#include "tests/support/testing.h"

#include "core/base/childprocess.h"
#include "core/base/job.h"

#include <QSignalSpy>
#include <QTemporaryDir>

namespace es::testing {

class ProcessTest : public QObject
{
    Q_OBJECT

    class ScriptedJob : public Job
    {
    public:
        using Job::conceal;
        using Job::log;
        bool hasRun = false;
        Pending<> result;

        void runUntil(const Result<> &outcome)
        {
            result.set(outcome);
            std::ignore = await(runToEnd({}));
        }

    protected:
        Task<> run() override
        {
            hasRun = true;
            const OnStop killing(stopToken(), [this] { result.set(fail(ErrorCode::Failed, "killed")); });
            co_return co_await result;
        }
    };

    static ProcessExit run(const Command &command)
    {
        ChildProcess process(command, nullptr);
        return await<ProcessExit>([&](auto done) { connect(&process, &ChildProcess::finished, done); })
            .value();
    }

    static bool isAlive(const QString &id)
    {
        QFile status("/proc/" + id + "/stat");
        return status.open(QIODevice::ReadOnly) && !status.readAll().contains(") Z ");
    }

private slots:
    void givesErrorsApartInWholeLines()
    {
        ChildProcess process({"sh", {"-c", "printf one >&2; sleep 0.1; echo line >&2; echo out"}}, nullptr);
        process.keepErrorsApart();
        const QSignalSpy output(&process, &ChildProcess::lineRead);
        const QSignalSpy errors(&process, &ChildProcess::errorLineRead);
        QVERIFY(await<ProcessExit>([&](auto done) { connect(&process, &ChildProcess::finished, done); }));
        QCOMPARE(output.size(), 1);
        QCOMPARE(errors.size(), 1);
        QCOMPARE(errors.first().first().toString(), "oneline");
    }

    void givesCleanLinesAndTheCode()
    {
        const ProcessExit exit =
            run({"sh", {"-c", R"(printf '1%%\r\033[91mred\033[0m\r\nlast'; echo bad >&2; exit 3)"}});
        QCOMPARE(exit.output, QStringList({"red", "last"}));
        QCOMPARE(exit.errors, QStringList{"bad"});
        QCOMPARE(exit.code, 3);
    }

    void namesAProgramThatCannotStart()
    {
        const ProcessExit exit = run({"no-such-program"});
        QCOMPARE(exit.code, -1);
        VERIFY_CONTAINS(exit.errors.join(' '), "no-such-program cannot be started");
    }

    void shownCommandsReadBackInAShell()
    {
        const QStringList words{"a b", "it's", "$(exit 1)", "*", "é;"};
        QCOMPARE(run({"sh", {"-c", Command{"printf", QStringList("%s\\n") + words}.line()}}).output, words);
    }

    void endingReachesGrandchildren_data()
    {
        QTest::addColumn<bool>("byDestruction");
        QTest::newRow("terminate") << false;
        QTest::newRow("destruction") << true;
    }

    void endingReachesGrandchildren()
    {
        QFETCH(bool, byDestruction);
        auto process =
            std::make_unique<ChildProcess>(Command{"sh", {"-c", "sleep 600 & echo $!; wait"}}, nullptr);
        const QSignalSpy lines(process.get(), &ChildProcess::lineRead);
        WAIT_UNTIL(!lines.isEmpty());
        const QString grandchild = lines[0][0].toString();
        QVERIFY(isAlive(grandchild));
        if (byDestruction)
            process.reset();
        else
            process->terminate();
        WAIT_UNTIL(!isAlive(grandchild));
    }

    void aCleanerOutlivesItsOwner()
    {
        const QTemporaryDir folder;
        const Command cleaner{"sh", {"-c", R"(read -r _; touch "$0")", folder.filePath("cleaned")}};
        delete new ChildProcess(cleaner, nullptr, ChildProcess::Lifetime::UntilInputCloses);
        WAIT_UNTIL(QFile::exists(folder.filePath("cleaned")));
    }

    void aJobEndsOnce()
    {
        ScriptedJob job;
        const QSignalSpy endings(&job, &Job::ended);
        job.start();
        WAIT_UNTIL(job.hasRun);
        job.cancel();
        job.cancel();
        job.result.set({});
        WAIT_UNTIL(job.state() == Job::State::Ended);
        job.cancel();
        QCOMPARE(endings.size(), 1);
        QCOMPARE(job.outcome().error().code, ErrorCode::Cancelled);
    }

    void aJobCancelledAtOnceNeverRuns()
    {
        ScriptedJob job;
        job.start();
        job.cancel();
        QCoreApplication::processEvents();
        QVERIFY(!job.hasRun);
        QCOMPARE(job.state(), Job::State::Ended);
    }

    void aJobsLogIsBoundedAndHoldsNoSecret()
    {
        ScriptedJob job;
        job.conceal("hunter2");
        for (int line = 0; line <= Job::maxLogLines; ++line)
            job.log(compose("%1 hunter2", line));
        job.runUntil(fail(ErrorCode::Failed, "hunter2 was refused"));
        QCOMPARE(job.logLines().size(), Job::maxLogLines);
        QCOMPARE(job.logLines().first(), "1 ••••");
        QCOMPARE(outcome(job.outcome()), "•••• was refused");
    }

    void noPartOfAJobsErrorHoldsASecret()
    {
        ScriptedJob job;
        job.conceal("hunter2");
        job.runUntil(fail(ErrorCode::Failed, "Refused.", "It said: hunter2", "hunter2.txt"));
        QCOMPARE(job.outcome().error().hint, "It said: ••••");
        QCOMPARE(job.outcome().error().place, "••••.txt");
    }
};

REGISTER_TEST(ProcessTest);

} // namespace es::testing

#include "processtest.moc"
