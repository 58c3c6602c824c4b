#include "buildwatch.h"

#include "core/base/text.h"
#include "core/base/waiting.h"

namespace es {

using namespace std::chrono_literals;

BuildWatch::BuildWatch(HubClient &hub, QString spaceId, QString sha, Expect expect)
    : m_hub(hub), m_spaceId(std::move(spaceId)), m_sha(std::move(sha)), m_expect(expect)
{
}

Task<> BuildWatch::run()
{
    m_sinceStart.start();
    m_sinceBusy.start();
    while (true) {
        ES_TRY_VALUE(const SpaceRuntime runtime, m_hub.runtime(m_spaceId));
        emit stageRead(runtime.isUnderWay() || isOurs(runtime) ? runtime.stageText()
                                                               : QString("waiting for the Hub to begin"));
        if (runtime.isBuilding() && !std::exchange(m_sawBuilding, true))
            openLog(LogStream::Kind::Build);
        if (runtime.isUnderWay()) {
            m_sawStarting = true;
            m_sinceBusy.start();
        }
        if (isOurs(runtime) && (runtime.isRunning() || runtime.isAsleep()))
            ES_RETURN(finishLog());
        if (isOurs(runtime) && (runtime.hasFailed() || runtime.isPaused())) {
            if (runtime.stage == "RUNTIME_ERROR")
                openLog(LogStream::Kind::Run);
            else if (runtime.stage == "BUILD_ERROR" && !m_sawBuilding)
                openLog(LogStream::Kind::Build);
            ES_TRY(finishLog());
            co_return Failure(runtime.obstacle(m_spaceId));
        }
        ES_TRY(checkProgress(runtime));
        // Often at first, so as not to miss a short build, and then seldom enough for the Hub's quota.
        const std::chrono::milliseconds pause(m_sinceStart.elapsed() / 10);
        ES_TRY(sleepFor(std::clamp<std::chrono::milliseconds>(pause, 200ms, 2s), m_hub.stopToken()));
    }
}

bool BuildWatch::isOurs(const SpaceRuntime &runtime) const
{
    constexpr std::chrono::milliseconds restartDelay = 10s;
    if (m_expect == Expect::NoChange)
        return !runtime.isRunning() || runtime.sha.isEmpty() || runtime.sha == m_sha;
    if (m_expect == Expect::Restart)
        return m_sawStarting || m_sinceStart.hasExpired(restartDelay.count());
    // A build that fails may leave the commit of the last good one in place.
    return runtime.sha == m_sha || (m_sawBuilding && (runtime.sha.isEmpty() || !runtime.isRunning()));
}

Result<> BuildWatch::checkProgress(const SpaceRuntime &runtime) const
{
    constexpr std::chrono::milliseconds longestBuild = 2h;
    const std::chrono::milliseconds timeout = m_hub.access().timeout;
    const bool isStuck = timeout > 0ms && m_sinceBusy.hasExpired(timeout.count());
    if (isStuck && runtime.isPaused())
        return Failure(runtime.obstacle(m_spaceId));
    if (!isStuck && !m_sinceStart.hasExpired(longestBuild.count()))
        return {};
    return fail(ErrorCode::TimedOut,
                compose("The Space %1 does not run the new commit. Its status is still \"%2\"%3.", m_spaceId,
                        runtime.stageText(), isStuck ? ", from another build" : ""),
                "Look again later with: envctl space status " + m_spaceId);
}

void BuildWatch::openLog(LogStream::Kind kind)
{
    m_reading.drop();
    m_log.emplace(m_hub.access(), m_spaceId, kind);
    connect(&*m_log, &LogStream::lineRead, this, &BuildWatch::logged);
    m_reading.start(m_log->read(), [this](const Result<> &outcome) {
        if (!outcome)
            emit logged(outcome.error().message);
        if (m_logEnded)
            m_logEnded({});
    });
}

Task<> BuildWatch::finishLog()
{
    if (!m_reading.isRunning())
        co_return {};
    Pending<> ended(m_hub.stopToken());
    m_logEnded = ended.callback();
    m_log->stopWhenQuiet();
    co_return co_await ended;
}

} // namespace es
