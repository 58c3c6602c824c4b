#include "installjob.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>
#include <QTimer>

namespace es {

InstallJob::InstallJob(InstallPlan plan, QObject *parent)
    : Job(parent), m_plan(std::move(plan)), m_lock(m_plan.folder + "/lock")
{
    m_lock.setStaleLockTime(0);
}

void InstallJob::run()
{
    if (state() != State::Running)
        return;
    QDir().mkpath(m_plan.folder);
    if (!m_lock.tryLock(0) && m_lock.error() == QLockFile::LockFailedError) {
        setActivity("Waiting for another program that installs its packages");
        return QTimer::singleShot(std::chrono::milliseconds(200), this, &InstallJob::run);
    }
    if (m_plan.isDone())
        return finish({});
    QFile::remove(m_plan.stampPath());
    if (const Result<> written = m_plan.writeFiles(); !written)
        return finish(written);
    runWay(0, 0);
}

void InstallJob::interrupt()
{
    if (m_process)
        m_process->terminate();
    else
        finish(fail(ErrorCode::Cancelled, {}));
}

void InstallJob::runWay(std::size_t step, std::size_t way)
{
    if (step == m_plan.steps.size())
        return finish(writeFile(m_plan.stampPath(), m_plan.fingerprint));
    const Command &command = m_plan.steps[step].ways[way];
    setActivity(m_plan.steps[step].activity);
    log("$ " + command.line());
    m_process.reset(new ChildProcess(command, this, ChildProcess::Lifetime::WholeGroup));
    connect(m_process.get(), &ChildProcess::lineRead, this, &InstallJob::log);
    connect(m_process.get(), &ChildProcess::finished, this, [this, step, way](const ProcessExit &exit) {
        m_process.reset();
        if (state() == State::Cancelling)
            finish(fail(ErrorCode::Cancelled, {}));
        else if (exit.succeeded())
            runWay(step + 1, 0);
        else if (way + 1 < m_plan.steps[step].ways.size())
            runWay(step, way + 1);
        else
            finish(Failure(explain(step, exit)));
    });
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
    return {ErrorCode::Failed, "The project's packages cannot be installed. " + cause,
            "Check the list and the network, or choose an interpreter that has them.", m_plan.source};
}

void InstallJob::finish(const Result<> &outcome)
{
    m_lock.unlock();
    end(outcome);
}

void InstallJob::setActivity(const QString &activity)
{
    if (std::exchange(m_activity, activity) != activity)
        emit progressed();
}

} // namespace es
