#include "evaljob.h"

#include "runengine.h"
#include "scores.h"

#include "core/base/disksync.h"
#include "core/base/text.h"
#include "core/base/waiting.h"

#include <QEventLoop>

namespace es {

EvalJob::EvalJob(RunPlan plan, QObject *parent) : Job(parent), m_plan(std::move(plan))
{
    RunOptions options = m_plan.options;
    options.keepsAllOutput = false;
    options.mostWorkers = static_cast<int>(m_plan.settings.parallel);
    m_target.configure(options, m_plan.connection);
    m_target.secrets()->mask({{"MODEL_KEY", m_plan.settings.policy.key}});
    setActivity("Starting the environment");
    connect(&m_target, &RunningTarget::logged, this, &EvalJob::log);
    connect(&m_target, &RunningTarget::progressed, this, &EvalJob::setActivity);
    connect(&m_target, &RunningTarget::fileUsed, this, std::bind_front(&InputFiles::noteUse, &m_inputs));
    connect(&m_target, &RunningTarget::ready, this, [this] {
        if (m_isRestarting->exchange(false))
            setActivity({});
    });
}

EvalJob::~EvalJob()
{
    if (m_thread) {
        m_thread->quit();
        m_thread->wait();
    }
}

Task<> EvalJob::run()
{
    if (m_plan.isPreview && !m_plan.settings.policy.isModel())
        co_return fail(ErrorCode::Usage,
                       "--preview shows what a model is sent, and the policy is not a model.");
    ES_AWAIT(const Result<> played,
             m_target.use(RunPurpose::Sampling, stopToken(), std::bind_front(&EvalJob::play, this),
                          std::bind_front(&EvalJob::restartAfter, this)));
    ES_AWAIT(const Result<> saved, saveScores());
    co_return played ? saved : played;
}

Task<> EvalJob::play(std::stop_token stop)
{
    RunPlan plan = m_plan;
    static_cast<TargetSpec &>(plan) = m_target.spec();
    Endpoint endpoint = m_target.endpoint();
    endpoint.isRestarting = m_target.canRestart() ? m_isRestarting : nullptr;
    Pending<> engineEnded(stop);
    // The engine calls its listener on its own thread.
    const auto posted = [address = m_mailbox.address()](auto handler) {
        return [=](auto... arguments) { address.post(std::bind_front(handler, std::move(arguments)...)); };
    };
    const RunEngine::Listener listener{
        .begun = posted([this](const SharedRun &run) {
            m_run = run;
            m_clock.start();
            emit begun();
            setActivity({});
        }),
        .progressed = posted(std::bind_front(&EvalJob::takeProgress, this)),
        .modelNamed = posted([this](const QString &name) {
            m_run->header().settings.policy.model = name;
            saveHeader();
        }),
        .warned = posted([this](const QString &warning) {
            m_run->header().warnings.append(warning);
            saveHeader();
            logRemark(warning);
        }),
        .previewed = posted([this](const QString &text) { m_preview = text; }),
        .logged = posted(std::bind_front(&EvalJob::logRemark, this)),
        .ended = posted(engineEnded.callback()),
    };

    m_thread.reset(QThread::create([plan, endpoint, listener] {
        const RunEngine engine(plan, endpoint, listener);
        QEventLoop().exec();
    }));
    Pending<> threadEnded;
    connect(m_thread.get(), &QThread::finished, &threadEnded, [&threadEnded] { threadEnded.set({}); });
    m_thread->start();
    setActivity("Preparing the policy");
    const Result<> outcome = co_await engineEnded;
    m_thread->quit();
    [[maybe_unused]] const Result<> ended = co_await threadEnded;
    co_return outcome;
}

bool EvalJob::restartAfter(const Error &error)
{
    // A restart after a change of its sources would give a different environment.
    if (!m_target.canRestart() || !m_run || m_isRestarting->exchange(true)
        || !changedFiles(m_run->header().sources, ProjectFiles(m_plan.target).sourceMarks()).isEmpty())
        return false;
    logRemark(error.summary() + " The environment is started again.");
    m_target.start();
    return true;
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
    const qint64 wanted = m_run->settings().episodes - m_plan.skipped.size();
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
    // If this write fails, so will the one in saveScores(), which reports the error.
    std::ignore = m_run->header().write(m_run->folder());
}

void EvalJob::logRemark(const QString &line)
{
    log(line);
    m_remark = line;
    emit progressed();
}

Task<> EvalJob::saveScores()
{
    if (!m_run)
        co_return {};
    const FileChanges &changes = fileChanges();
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
    ES_AWAIT(const Result<> synced, inBackground(std::bind_front(awaitSync, m_run->folder())));
    co_return written ? synced : written;
}

} // namespace es
