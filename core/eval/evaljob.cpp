#include "evaljob.h"

#include "runengine.h"
#include "scores.h"

#include "core/base/background.h"
#include "core/base/disksync.h"
#include "core/base/text.h"
#include "core/runner/nativerunner.h"
#include "core/runner/privatecopy.h"
#include "core/runner/projectrunner.h"
#include "core/runner/runsetup.h"

#include <QEventLoop>

namespace es {

EvalJob::EvalJob(EvalRequest request, QObject *parent) : Job(parent), m_request(std::move(request)) {}

EvalJob::~EvalJob()
{
    if (m_thread) {
        m_thread->quit();
        m_thread->wait();
    }
}

void EvalJob::run()
{
    RunOptions &options = m_request.options;
    options.keepsAllOutput = false;
    Result<Owned<Runner>> runner =
        setUpRun(m_request.target, RunPurpose::Sampling, options, m_request.secrets)
            .and_then([&](const RunSetup &setup) {
                for (const QString &note : setup.notes)
                    logRemark(note);
                m_request.secrets.mask({{"MODEL_KEY", m_request.settings.policy.key}});
                return Runner::create(m_request.target, m_request.builtIns, m_request.connection, options,
                                      this);
            });
    if (!runner)
        return end(Failure(runner.error()));
    m_runner = std::move(*runner);
    connect(m_runner.get(), &Runner::logged, this,
            [this](const QString &line) { log(m_request.secrets.scrubbed(line)); });
    connect(m_runner.get(), &Runner::ready, this, &EvalJob::startEngine);
    connect(m_runner.get(), &Runner::failed, this, &EvalJob::onRunnerFailed);
    connect(m_runner.get(), &Runner::stopped, this, [this] {
        PrivateCopy::release(m_request.options.copy, this, std::bind_front(&EvalJob::conclude, this));
    });
    if (const auto *project = qobject_cast<const ProjectRunner *>(m_runner.get())) {
        connect(project, &ProjectRunner::progressed, this, &EvalJob::setActivity);
        connect(project, &ProjectRunner::fileUsed, this,
                [this](const QString &path, bool isWritten) { m_inputs.noteUse(path, isWritten); });
    }
    m_runner->start();
}

void EvalJob::interrupt()
{
    stopWith(fail(ErrorCode::Cancelled, {}));
}

void EvalJob::startEngine()
{
    if (m_isRestarting->exchange(false))
        setActivity({});
    if (m_ending || m_thread)
        return;
    const auto *native = qobject_cast<const NativeRunner *>(m_runner.get());
    const Endpoint endpoint{native ? native->environment() : nullptr, m_runner->url(), m_runner->connection(),
                            qobject_cast<ProjectRunner *>(m_runner.get()) ? m_isRestarting : nullptr};
    const Mailbox::Address address = m_mailbox.address();
    const RunEngine::Listener listener{
        [this, address](SharedRun run) {
            address.post([this, run = std::move(run)] {
                m_run = run;
                m_clock.start();
                emit begun();
                setActivity({});
            });
        },
        [this, address](std::vector<Outcome> outcomes, qint64 steps, bool isWaiting) {
            address.post(
                [=, this, outcomes = std::move(outcomes)] { takeProgress(outcomes, steps, isWaiting); });
        },
        [this, address](const QString &name) {
            address.post([this, name] {
                m_run->header().settings.policy.model = name;
                saveHeader();
            });
        },
        [this, address](const QString &warning) {
            address.post([this, warning] {
                m_run->header().warnings.append(warning);
                saveHeader();
                logRemark(warning);
            });
        },
        [this, address](const QString &text) { address.post([this, text] { m_preview = text; }); },
        [this, address](const QString &line) { address.post([this, line] { logRemark(line); }); },
        [this, address](const Result<> &outcome) { address.post([this, outcome] { stopWith(outcome); }); }};

    m_thread.reset(QThread::create([request = m_request, endpoint, listener] {
        const RunEngine engine(request, endpoint, listener);
        QEventLoop().exec();
    }));
    connect(m_thread.get(), &QThread::finished, this, &EvalJob::stopRunner);
    m_thread->start();
    setActivity("Preparing the policy");
}

void EvalJob::onRunnerFailed(const Error &error)
{
    auto *project = qobject_cast<ProjectRunner *>(m_runner.get());
    // Started from other files, it would be another environment.
    if (m_ending || !project || !m_run || m_isRestarting->exchange(true)
        || !changedFiles(m_run->header().sources, ProjectFiles(m_request.target).sourceMarks()).isEmpty())
        return stopWith(Failure(m_request.secrets.scrubbed(error)));
    logRemark(m_request.secrets.scrubbed(error.summary()) + " It is started again.");
    project->restart({});
}

void EvalJob::takeProgress(const std::vector<Outcome> &outcomes, qint64 steps, bool isWaitingForRoom)
{
    if (m_run && m_inputs.addTo(m_run->header()))
        saveHeader();
    std::vector<qint64> episodes;
    for (const Outcome &outcome : outcomes) {
        m_run->add(outcome);
        if (outcome.end != Outcome::End::Abandoned)
            episodes.push_back(outcome.episode);
    }
    m_steps += steps;
    m_ended += std::ssize(episodes);
    if (!episodes.empty())
        emit episodesEnded(episodes);
    // The clock shows that the run lives while a policy is slow to answer.
    const qint64 seconds = m_clock.isValid() ? m_clock.elapsed() / 1000 : 0;
    const bool hasTicked = std::exchange(m_seconds, seconds) != seconds;
    if (std::exchange(m_isWaitingForRoom, isWaitingForRoom) != isWaitingForRoom)
        setActivity(isWaitingForRoom ? "The server is full. Waiting for a free session" : "");
    else if (steps > 0 || !episodes.empty() || hasTicked)
        emit progressed();
}

QString EvalJob::progressText() const
{
    if (!m_run)
        return {};
    const qint64 wanted = m_run->settings().episodes - m_request.skipped.size();
    const qint64 ended = std::ssize(m_run->outcomes());
    QString text = compose("%1 of %2, %3", ended, counted(wanted, "episode"), counted(m_steps, "step"));
    const auto timeText = [](qint64 seconds) {
        return seconds < 100 ? compose("%1 s", seconds) : compose("%1 min", (seconds + 30) / 60);
    };
    if (m_seconds > 0)
        text += " in " + timeText(m_seconds);
    const qint64 secondsLeft = m_ended < 3 ? 0 : (wanted - ended) * m_clock.elapsed() / m_ended / 1000;
    return secondsLeft < 2 ? text : compose("%1, about %2 left", text, timeText(secondsLeft));
}

void EvalJob::saveHeader() const
{
    // If this fails, so will the one at the end, which is reported.
    std::ignore = m_run->header().write(m_run->folder());
}

void EvalJob::logRemark(const QString &line)
{
    log(line);
    m_remark = line;
    emit progressed();
}

void EvalJob::setActivity(const QString &activity)
{
    m_activity = activity;
    emit progressed();
}

void EvalJob::stopWith(const Result<> &outcome)
{
    if (m_ending)
        return;
    m_ending = outcome;
    if (m_thread)
        m_thread->quit();
    else
        stopRunner();
}

void EvalJob::stopRunner()
{
    m_runner->stop();
}

void EvalJob::conclude(const FileChanges &changes)
{
    m_fileChanges = changes;
    if (!m_run)
        return end(*m_ending);
    RunHeader &header = m_run->header();
    for (const QString &path : changes.added + changes.changed + changes.removed)
        m_inputs.noteUse(path, true);
    m_inputs.addTo(header);
    header.scores = Scores::of(*m_run).toJson();
    if (!changes.isEmpty() && !header.warnings.contains(changes.summary()))
        header.warnings.append(changes.summary());
    const Result<> written = header.write(m_run->folder());
    syncSoon(EvalRun::outcomesPath(m_run->folder()));
    syncSoon(m_run->folder());
    compute(this, true, std::bind_front(awaitSync, m_run->folder()), [this, written](const Result<> &synced) {
        end(!*m_ending ? *m_ending : written ? synced : written);
    });
}

} // namespace es
