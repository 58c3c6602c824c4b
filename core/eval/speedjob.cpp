#include "speedjob.h"

#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/runner/nativerunner.h"
#include "core/runner/privatecopy.h"
#include "core/runner/runsetup.h"

namespace es {

SpeedJob::SpeedJob(EvalRequest request, QList<int> sessions, std::chrono::milliseconds time, QObject *parent)
    : Job(parent), m_request(std::move(request)), m_sessions(std::move(sessions)), m_time(time)
{
}

void SpeedJob::run()
{
    platform::allowManySockets();
    m_request.options.keepsAllOutput = false;
    Result<Owned<Runner>> runner =
        setUpRun(m_request.target, RunPurpose::Sampling, m_request.options, m_request.secrets)
            .and_then([this](const RunSetup &setup) {
                for (const QString &note : setup.notes)
                    log(note);
                return Runner::create(m_request.target, m_request.builtIns, m_request.connection,
                                      m_request.options, this);
            });
    if (!runner)
        return end(Failure(runner.error()));
    m_runner = std::move(*runner);
    if (auto *native = qobject_cast<NativeRunner *>(m_runner.get())) {
        if (const Result<> served = native->serve({.port = 0}); !served)
            return end(served);
    }
    connect(m_runner.get(), &Runner::logged, this,
            [this](const QString &line) { log(m_request.secrets.scrubbed(line)); });
    connect(m_runner.get(), &Runner::ready, this, &SpeedJob::probe);
    connect(m_runner.get(), &Runner::failed, this, [this](const Error &error) { stopWith(Failure(error)); });
    connect(m_runner.get(), &Runner::stopped, this, [this] {
        PrivateCopy::release(m_request.options.copy, this, [this](const FileChanges &changes) {
            if (!changes.isEmpty())
                log(changes.summary());
            end(*m_ending);
        });
    });
    m_runner->start();
}

void SpeedJob::interrupt()
{
    stopWith(fail(ErrorCode::Cancelled, {}));
}

void SpeedJob::probe()
{
    if (m_ending)
        return;
    m_probe.reset(new Probe({nullptr, m_runner->url(), m_runner->connection()}, m_request.settings,
                            m_request.secrets, [this](const Result<Probe::Findings> &found) {
                                found ? prepare(*found) : stopWith(Failure(found.error()));
                            }));
    connect(m_probe.get(), &Probe::waitingForRoom, this, [this] {
        stopWith(fail(ErrorCode::Unavailable,
                      "The server takes no session: it is full or stopping, or has no replica.",
                      "Its /ready may say which."));
    });
}

void SpeedJob::prepare(const Probe::Findings &found)
{
    m_probe.reset();
    if (m_ending)
        return;
    RunSettings settings = m_request.settings;
    settings.reset = m_request.secrets.reveal(settings.reset);
    settings.query = m_request.secrets.reveal(settings.query);
    Result<PreparedPolicy> policy = preparePolicy(settings.policy, {m_request.target.shortName(),
                                                                    found.description,
                                                                    found.tools,
                                                                    {},
                                                                    member(found.result, "observation")});
    if (!policy)
        return stopWith(Failure(policy.error()));
    if (found.description.isPlain() && m_sessions != QList{1}) {
        log("warning: A server without /ws keeps one episode for all, so one session is measured.");
        m_sessions = {1};
    }
    m_setup.emplace(Endpoint{nullptr, m_runner->url(), m_runner->connection()}, found.description, settings,
                    std::move(*policy), m_time);
    m_thread.emplace("bench");
    startRound();
}

void SpeedJob::startRound()
{
    if (m_sessions.isEmpty())
        return stopWith({});
    const auto take = [this](SpeedFigures figures) {
        if (m_ending)
            return;
        figures.firstError = figures.firstError
                                 ? std::optional(m_request.secrets.scrubbed(*figures.firstError))
                                 : std::nullopt;
        m_rounds.push_back(figures);
        emit roundEnded();
        if (figures.steps.count() > 0 && figures.lostSessions == 0)
            return startRound();
        const Error cause =
            figures.firstError.value_or(Error{ErrorCode::Failed, "No episode went beyond its reset."});
        stopWith(
            fail(ErrorCode::Failed,
                 (figures.lostSessions > 0 ? counted(figures.lostSessions, "session") + " ended early. "
                                           : QString("No step succeeded. "))
                     + cause.message,
                 figures.lostSessions > 0 ? cause.hint : "Give an action that it takes, with --action."));
    };
    m_thread->post([setup = &*m_setup, sessions = m_sessions.takeFirst(), take,
                    address = m_mailbox.address()](QObject *home) {
        qDeleteAll(home->findChildren<QObject *>(Qt::FindDirectChildrenOnly));
        new SpeedRound(
            *setup, sessions,
            [take, address](SpeedFigures figures) {
                address.post(std::bind_front(take, std::move(figures)));
            },
            home);
    });
}

void SpeedJob::stopWith(const Result<> &outcome)
{
    if (m_ending)
        return;
    m_ending = outcome.map_error([this](const Error &error) { return m_request.secrets.scrubbed(error); });
    m_probe.reset();
    m_thread.reset();
    m_runner->stop();
}

} // namespace es
