#include "installjob.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/waiting.h"

#include <QDir>
#include <QLockFile>
#include <QRegularExpression>

namespace es {

InstallJob::InstallJob(InstallPlan plan, QObject *parent) : Job(parent), m_plan(std::move(plan)) {}

Task<> InstallJob::run()
{
    QDir().mkpath(m_plan.folder);
    QLockFile lock(m_plan.folder + "/lock");
    lock.setStaleLockTime(0);
    while (!lock.tryLock(0) && lock.error() == QLockFile::LockFailedError) {
        setActivity("Waiting for another program that installs its packages");
        ES_TRY(sleepFor(std::chrono::milliseconds(200), stopToken()));
    }
    if (m_plan.isDone())
        co_return {};
    QFile::remove(m_plan.stampPath());
    ES_TRY(m_plan.writeFiles());
    for (std::size_t step = 0; step < m_plan.steps.size(); ++step)
        ES_TRY(runStep(step));
    co_return writeFile(m_plan.stampPath(), m_plan.fingerprint);
}

Task<> InstallJob::runStep(std::size_t step)
{
    setActivity(m_plan.steps[step].activity);
    ProcessExit exit;
    for (const Command &command : m_plan.steps[step].ways) {
        log("$ " + command.line());
        ChildProcess process(command, nullptr, ChildProcess::Lifetime::WholeGroup);
        connect(&process, &ChildProcess::lineRead, this, &InstallJob::log);
        ES_TRY_VALUE(exit, process.wait(stopToken()));
        if (exit.succeeded())
            co_return {};
    }
    co_return Failure(explain(step, exit));
}

Error InstallJob::explain(std::size_t step, const ProcessExit &exit) const
{
    static const QRegularExpression verdict(R"(\A\s*(error:|ERROR:|×))");
    const QStringList said = exit.errors.isEmpty() ? exit.output : exit.errors;
    const qsizetype first = said.indexOf(QRegularExpression(verdict.pattern() + ".*"));
    const QString cause = shortened(said.mid(first < 0 ? std::max<qsizetype>(0, said.size() - 3) : first)
                                        .join(' ')
                                        .remove(verdict)
                                        .simplified(),
                                    400);
    if (step == 0 && m_plan.steps.size() > 1) {
        return {ErrorCode::Unavailable, "No Python environment can be made. " + cause,
                "Install uv, or Python with its venv module. Or choose an interpreter that has the project's "
                "packages."};
    }
    static const QRegularExpression lacksTools(
        R"(Python\.h: No such file|(gcc|g\+\+|\bcc)'( failed: No such file|$))");
    return {ErrorCode::Failed, compose("%1 cannot be installed. %2", m_plan.subject, cause),
            (exit.errors + exit.output).filter(lacksTools).isEmpty()
                ? "Check the list and the network, or choose an interpreter that has them."
                : "A package has to be compiled. On Debian, run: sudo apt install g++ python3-dev",
            m_plan.source};
}

} // namespace es
