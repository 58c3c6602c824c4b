#include "checkjob.h"

#include "examination.h"

#include "core/base/text.h"
#include "core/runner/privatecopy.h"
#include "core/runner/runsetup.h"

namespace es {

CheckJob::CheckJob(CheckRequest request, QObject *parent) : Job(parent), m_request(std::move(request)) {}

Result<> CheckJob::setUp()
{
    if (m_request.level != CheckLevel::Static && m_request.isTrusted) {
        const Result<RunSetup> setup =
            setUpRun(m_request.target, RunPurpose::Sampling, m_request.options, m_request.secrets);
        if (!setup)
            return Failure(setup.error());
        m_notes = setup->notes;
    }
    m_host = new SubjectHost(m_request, this);
    connect(m_host, &SubjectHost::logged, this,
            [this](const QString &line) { log(m_request.secrets.scrubbed(line)); });
    connect(m_host, &SubjectHost::progressed, this, [this](const QString &activity) {
        m_activity = activity;
        emit progressed();
    });
    return {};
}

void CheckJob::run()
{
    if (const Result<> prepared = setUp(); !prepared)
        return end(prepared);
    m_thread = std::jthread([this, address = m_mailbox.address()](const std::stop_token &stop) {
        const auto publish = [&](const CheckReport &report, const QString &activity) {
            // After a stop each check fails for that reason, which is no finding.
            if (stop.stop_requested())
                return;
            address.post([this, report, activity] {
                m_report = report;
                m_activity = activity;
                emit progressed();
            });
        };
        Result<> outcome;
        if (const std::shared_ptr<PrivateCopy> &copy = m_request.options.copy) {
            publish({}, "Copying the project");
            outcome = copy->update(stop);
        }
        try {
            if (outcome)
                publish(examine(m_request, Subject(m_host, address, stop), publish), {});
        } catch (const std::exception &error) {
            outcome = fail(ErrorCode::Failed,
                           compose("Check has stopped on a reply that it cannot read: %1", error.what()));
        }
        if (stop.stop_requested())
            outcome = fail(ErrorCode::Cancelled, "Cancelled.");
        address.post([this, outcome] { finish(outcome); });
    });
}

void CheckJob::interrupt()
{
    m_thread.request_stop();
}

void CheckJob::finish(const Result<> &outcome)
{
    m_activity.clear();
    for (CheckResult &result : m_report.results) {
        if (result.status == CheckResult::Status::Waiting)
            result = {result.check, CheckResult::Status::Skipped, "The run was stopped."};
    }
    m_report.notes += m_notes;
    m_host->shutDown([this, outcome] {
        PrivateCopy::release(m_request.options.copy, this, [this, outcome](const FileChanges &changes) {
            m_report.changedFiles = changes;
            end(outcome);
        });
    });
}

} // namespace es
