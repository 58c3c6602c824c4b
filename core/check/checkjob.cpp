#include "checkjob.h"

#include "checkrun.h"

#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/runner/privatecopy.h"
#include "core/runner/runsetup.h"

namespace es {

CheckJob::CheckJob(CheckRequest request, QObject *parent) : Job(parent), m_request(std::move(request)) {}

Task<> CheckJob::run()
{
    if (m_request.fixes && m_request.target.isEditable())
        ES_TRY(fixFiles());
    RunSetup setup;
    if (m_request.level != CheckLevel::Static && m_request.isTrusted) {
        // Once, since every process that the check starts shares the private copy.
        ES_TRY_VALUE(setup,
                     setUpRun(m_request.target, RunPurpose::Sampling, m_request.options, m_request.secrets));
    }
    m_host = new EnvUnderTestHost(m_request, this);
    connect(m_host, &EnvUnderTestHost::logged, this, &CheckJob::log);
    connect(m_host, &EnvUnderTestHost::progressed, this, &CheckJob::setActivity);

    Pending<> finished;
    m_thread = std::jthread([this, address = m_mailbox.address(), done = finished.callback()](
                                const std::stop_token &stop) { runOnThread(stop, address, done); });
    const OnStop stopping(stopToken(), [this] { m_thread.request_stop(); });
    const Result<> outcome = co_await finished;

    for (CheckResult &result : m_report.results) {
        if (result.status == CheckResult::Status::Waiting)
            result = {result.check, CheckResult::Status::Skipped, "The run was stopped."};
    }
    m_report.notes += setup.notes;
    ES_TRY(m_host->shutDown());
    if (m_request.options.copy) {
        ES_TRY_VALUE(m_report.changedFiles, PrivateCopy::release(m_request.options.copy));
    }
    co_return outcome;
}

Task<> CheckJob::fixFiles()
{
    CheckRequest reading = m_request;
    reading.level = CheckLevel::Static;
    reading.fixes = false;
    CheckJob job(reading);
    ES_TRY(job.runToEnd(stopToken()));
    for (const CheckResult &result : job.report().results) {
        for (const Finding &finding : result.findings) {
            if (!finding.fix)
                continue;
            ES_TRY_VALUE(const QString preview, untilStopped(stopToken(), previewFix(*finding.fix)));
            emit fixing(finding.fix->title, preview);
            ES_TRY(untilStopped(stopToken(), applyFix(*finding.fix)));
        }
    }
    co_return {};
}

void CheckJob::runOnThread(const std::stop_token &stop, const Mailbox::Address &address,
                           const Callback<> &done)
{
    const auto publish = [&](const CheckReport &report, const QString &activity) {
        // After a stop each check fails for that reason, which is no finding.
        if (stop.stop_requested())
            return;
        address.post([this, report, activity] {
            m_report = report;
            if (activity == this->activity())
                emit progressed();
            setActivity(activity);
        });
    };
    const EnvUnderTest env(m_host, address, stop);
    const auto askUser = [&](const QString &question) {
        // In a script, an audit is the request for its probes.
        if (!allowsQuestions())
            return m_request.isAudit;
        return env
            .ask<bool>([this, question](EnvUnderTestHost &host, auto answered) {
                host.start(ask(question), answered);
            })
            .value_or(false);
    };
    Result<> outcome;
    if (const std::shared_ptr<PrivateCopy> &copy = m_request.options.copy) {
        publish({}, "Copying the project");
        outcome = copy->update(stop);
    }
    try {
        if (outcome)
            publish(runChecks(m_request, env, publish, askUser), {});
    } catch (const std::exception &error) {
        outcome = fail(ErrorCode::Failed,
                       compose("Check has stopped on a reply that it cannot read: %1", error.what()));
    }
    address.post(std::bind_front(done, stop.stop_requested() ? cancelled() : outcome));
}

} // namespace es
