#include "speedjob.h"

#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/base/waiting.h"

namespace es {

SpeedJob::SpeedJob(RunPlan plan, QList<int> sessions, std::chrono::milliseconds time, QObject *parent)
    : Job(parent), m_plan(std::move(plan)), m_sessions(std::move(sessions)), m_time(time)
{
}

Task<> SpeedJob::run()
{
    platform::allowManySockets();
    RunOptions options = m_plan.options;
    options.keepsAllOutput = false;
    options.needsUrl = true;
    m_target.configure(options, m_plan.connection);
    connect(&m_target, &RunningTarget::logged, this, &SpeedJob::log);
    ES_AWAIT(const Result<> outcome,
             m_target.use(RunPurpose::Sampling, stopToken(), std::bind_front(&SpeedJob::measureUntil, this)));
    if (!m_target.fileChanges().isEmpty())
        log(m_target.fileChanges().summary());
    co_return outcome;
}

Task<> SpeedJob::measureUntil(std::stop_token stop)
{
    ES_AWAIT(const Result<> outcome, untilStopped(stop, measure()));
    m_thread.reset();
    co_return outcome;
}

Task<> SpeedJob::measure()
{
    Secrets &secrets = *m_target.secrets();
    const Endpoint endpoint{nullptr, m_target.url(), m_target.connection()};
    Probe probe(endpoint, m_plan.settings, secrets);
    std::stop_source full;
    connect(&probe, &Probe::waitingForRoom, [&full] { full.request_stop(); });
    ES_AWAIT(const Result<Probe::Findings> found, untilStopped(full.get_token(), probe.run()));
    if (full.stop_requested())
        co_return fail(ErrorCode::Unavailable,
                       "The server takes no session: it is full or stopping, or has no replica.",
                       "Its /ready may say which.");
    if (!found)
        co_return Failure(found.error());

    RunSettings settings = m_plan.settings;
    settings.reset = secrets.reveal(settings.reset);
    settings.query = secrets.reveal(settings.query);
    const EnvSpec envSpec{m_plan.target.shortName(),
                          found->description,
                          found->tools,
                          {},
                          member(found->result, "observation")};
    ES_TRY_VALUE(PreparedPolicy policy, preparePolicy(settings.policy, envSpec));
    if (found->description.isPlain() && m_sessions != QList{1}) {
        log("warning: A server without /ws keeps one episode for all, so one session is measured.");
        m_sessions = {1};
    }
    m_setup.emplace(endpoint, found->description, settings, std::move(policy), m_time);
    m_thread.emplace("bench");
    for (const int sessions : std::as_const(m_sessions))
        ES_TRY(runRound(sessions));
    co_return {};
}

Task<> SpeedJob::runRound(int sessions)
{
    Pending<SpeedFigures> measured;
    m_thread->post([setup = &*m_setup, sessions, done = measured.callback(),
                    address = m_mailbox.address()](QObject *home) {
        qDeleteAll(home->findChildren<QObject *>(Qt::FindDirectChildrenOnly));
        new SpeedRound(
            *setup, sessions,
            [done, address](SpeedFigures figures) {
                address.post(std::bind_front(done, std::move(figures)));
            },
            home);
    });
    Result<SpeedFigures> figures = co_await measured;
    if (!figures)
        co_return Failure(figures.error());
    if (figures->firstError)
        figures->firstError = m_target.secrets()->scrubbed(*figures->firstError);
    m_rounds.push_back(*figures);
    emit roundEnded();
    const qint64 lost = figures->lostSessions;
    if (figures->steps.count() > 0 && lost == 0)
        co_return {};
    const Error cause =
        figures->firstError.value_or(Error{ErrorCode::Failed, "No episode went beyond its reset."});
    co_return fail(ErrorCode::Failed,
                   (lost > 0 ? counted(lost, "session") + " ended early. " : QString("No step succeeded. "))
                       + cause.message,
                   lost > 0 ? cause.hint : "Give an action that the environment accepts, with --action.");
}

} // namespace es
