#include "targetrun.h"

#include "questions.h"

#include "app/host/builtins.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/runner/projectrunner.h"

#include <QCoreApplication>

namespace es::cli {

void awaitJob(Job &job)
{
    QObject::connect(&job, &Job::ended, qApp, [] { QCoreApplication::exit(); });
    platform::onStopSignal(&job, [&job](platform::StopSignal) { job.cancel(); });
    job.start();
    QCoreApplication::exec();
}

Result<> setUpAtTerminal(const Target &target, RunPurpose purpose, RunOptions &options, Secrets &secrets)
{
    askAboutSecrets(target, options);
    return setUpRun(target, purpose, options, secrets).map([](const RunSetup &setup) {
        std::ranges::for_each(setup.notes, printProgress);
        if (const Error question = undecidedError(setup.undecided); !setup.undecided.empty())
            printProgress(compose("warning: %1 For now it is withheld. %2", question.message, question.hint));
    });
}

void followRunner(const Runner &runner, const Secrets &secrets)
{
    QObject::connect(&runner, &Runner::logged,
                     [&secrets](const QString &line) { printProgress(secrets.scrubbed(line)); });
    if (const auto *project = qobject_cast<const ProjectRunner *>(&runner)) {
        QObject::connect(project, &ProjectRunner::problemFound, [&secrets](const Problem &problem) {
            if (problem.isWarning)
                printProgress("warning: " + secrets.scrubbed(problem.error.summary()));
        });
    }
}

Result<> TargetRun::prepare(const QString &target, const ConnectionFlags &flags, RunPurpose purpose,
                            NamedBy namedBy)
{
    const BuiltIns known = builtIns();
    const Result<Target> parsed = Target::parse(target, namesOf(known));
    if (!parsed)
        return Failure(parsed.error());
    m_target = *parsed;
    const bool needsTrust = m_target.kind == Target::Kind::Project
                            && Project::open(m_target.location).map(&Project::needsTrust).value_or(false);
    if (namedBy == NamedBy::File
        && (needsTrust || m_target.kind == Target::Kind::Plugin || m_target.kind == Target::Kind::Docker)) {
        return fail(
            ErrorCode::Usage,
            compose("The episode was played on %1, which a file alone may not start.", m_target.text()),
            "Name that target after the file if you trust it.");
    }

    return flags.accessTo(m_target, namedBy == NamedBy::User, *m_secrets)
        .and_then([&](Access access) {
            return setUpAtTerminal(m_target, purpose, access.options, *m_secrets).and_then([&] {
                return Runner::create(m_target, known, access.connection, access.options, this);
            });
        })
        .map([this](Owned<Runner> runner) { m_runner = std::move(runner); });
}

int TargetRun::run(std::function<void(EnvClient &, const EpisodeHeader &)> begin)
{
    followRunner(*m_runner, *m_secrets);
    connect(m_runner.get(), &Runner::ready, this, [this, begin = std::move(begin)] {
        m_client = m_runner->createClient(this);
        m_client->open([this, begin](const Result<Description> &opened) {
            if (!opened)
                return finish(report(m_secrets->scrubbed(opened.error())));
            m_secrets->learnFields(opened->schemas);
            begin(*m_client, {m_target.text(), m_target.shortName(), *opened});
        });
    });
    connect(m_runner.get(), &Runner::failed, this,
            [this](const Error &error) { finish(report(m_secrets->scrubbed(error))); });
    connect(m_runner.get(), &Runner::stopped, this, [this] { QCoreApplication::exit(*m_exitCode); });
    platform::onStopSignal(this, [this](platform::StopSignal) { finish(Interrupted); });
    m_runner->start();
    return QCoreApplication::exec();
}

void TargetRun::finish(int code)
{
    if (m_exitCode)
        return;
    m_exitCode = code;
    m_client.reset();
    disconnect(m_runner.get(), &Runner::ready, this, nullptr);
    m_runner->stop();
}

} // namespace es::cli
