#include "buildwatch.h"

#include "core/base/text.h"

#include <QPointer>

namespace es {

using namespace std::chrono_literals;

BuildWatch::BuildWatch(HubClient &hub, QString spaceId, QString sha, Expect expect, QObject *parent)
    : QObject(parent), m_hub(hub), m_spaceId(std::move(spaceId)), m_sha(std::move(sha)), m_expect(expect)
{
    m_nextPoll.setSingleShot(true);
    m_nextPoll.callOnTimeout(this, &BuildWatch::poll);
    connect(
        &hub, &HubHttp::cancelled, this, [this] { finish(fail(ErrorCode::Cancelled, "Cancelled.")); },
        Qt::QueuedConnection);
}

void BuildWatch::start(Callback<> done)
{
    m_done = std::move(done);
    m_sinceStart.start();
    m_sinceBusy.start();
    poll();
}

void BuildWatch::poll()
{
    m_hub.runtime(m_spaceId, [self = QPointer(this)](const Result<SpaceRuntime> &runtime) {
        if (!self || !self->m_done)
            return;
        if (runtime)
            self->judge(*runtime);
        else
            self->finish(Failure(runtime.error()));
    });
}

bool BuildWatch::isOurs(const SpaceRuntime &runtime) const
{
    constexpr std::chrono::milliseconds restartDelay = 10s;
    if (m_expect == Expect::NoChange)
        return !runtime.isRunning() || runtime.sha.isEmpty() || runtime.sha == m_sha;
    if (m_expect == Expect::Restart)
        return m_sawBuilding || m_sawStarting || m_sinceStart.hasExpired(restartDelay.count());
    // A build that fails may leave the commit of the last good one in place.
    return runtime.sha == m_sha || (m_sawBuilding && (runtime.sha.isEmpty() || !runtime.isRunning()));
}

void BuildWatch::judge(const SpaceRuntime &runtime)
{
    constexpr std::chrono::milliseconds longestBuild = 2h;
    emit stageRead(runtime.isUnderWay() || isOurs(runtime) ? runtime.stageText()
                                                           : QString("waiting for the Hub to begin"));
    if (runtime.isBuilding() && !std::exchange(m_sawBuilding, true))
        openLog(LogStream::Kind::Build);
    if (runtime.isUnderWay()) {
        m_sawStarting = true;
        m_sinceBusy.start();
    }

    if (isOurs(runtime) && (runtime.isRunning() || runtime.isAsleep()))
        return finishAfterLog({});
    if (isOurs(runtime) && (runtime.hasFailed() || runtime.isPaused())) {
        if (runtime.stage == "RUNTIME_ERROR")
            openLog(LogStream::Kind::Run);
        else if (runtime.stage == "BUILD_ERROR" && !m_sawBuilding)
            openLog(LogStream::Kind::Build);
        return finishAfterLog(Failure(runtime.obstacle(m_spaceId)));
    }
    const std::chrono::milliseconds patience = m_hub.access().patience;
    const bool isStuck = patience > 0ms && m_sinceBusy.hasExpired(patience.count());
    if (isStuck && runtime.isPaused())
        return finish(Failure(runtime.obstacle(m_spaceId)));
    if (isStuck || m_sinceStart.hasExpired(longestBuild.count())) {
        return finish(fail(ErrorCode::TimedOut,
                           compose("The Space %1 does not run the new commit. Its status is still \"%2\"%3.",
                                   m_spaceId, runtime.stageText(), isStuck ? ", from another build" : ""),
                           "Look again later with: envctl space status " + m_spaceId));
    }
    // Often at first, so as not to miss a short build, and then seldom enough for the Hub's quota.
    m_nextPoll.start(std::clamp<std::chrono::milliseconds>(
        std::chrono::milliseconds(m_sinceStart.elapsed() / 10), 200ms, 2s));
}

void BuildWatch::openLog(LogStream::Kind kind)
{
    m_log.reset(new LogStream(m_hub.access(), m_spaceId, kind, this));
    connect(m_log.get(), &LogStream::lineRead, this, &BuildWatch::logged);
    connect(m_log.get(), &LogStream::ended, this, [this] {
        if (!m_log->outcome())
            emit logged(m_log->outcome().error().message);
        m_log.reset();
        if (m_verdict)
            finish(*m_verdict);
    });
}

void BuildWatch::finishAfterLog(const Result<> &outcome)
{
    if (!m_log)
        return finish(outcome);
    m_verdict = outcome;
    m_log->stopWhenQuiet();
}

void BuildWatch::finish(const Result<> &outcome)
{
    m_nextPoll.stop();
    m_log.reset();
    if (const Callback<> done = std::exchange(m_done, nullptr))
        done(outcome);
}

} // namespace es
