#include "spacerunner.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/hub/hubclient.h"

#include <QElapsedTimer>

namespace es {

SpaceRunner::SpaceRunner(QString spaceId, HubAccess access, const Connection &connection, QObject *parent)
    : Runner(connection, parent), m_spaceId(std::move(spaceId)), m_access(std::move(access))
{
}

void SpaceRunner::start()
{
    m_waking.start(wake(), [this](const Result<> &awake) { emit(awake ? ready() : failed(awake.error())); });
}

void SpaceRunner::stop()
{
    m_waking.drop();
    Runner::stop();
}

Task<> SpaceRunner::wake()
{
    using namespace std::chrono_literals;
    ES_TRY(sleepFor(0ms));
    HubClient hub(m_access);
    connect(&hub, &HubHttp::noted, this, &Runner::logged);
    QElapsedTimer clock;
    clock.start();
    QString stage;
    while (true) {
        ES_TRY_VALUE(const SpaceInfo info, hub.info(m_spaceId));
        if (info.runtime.hasFailed() || info.runtime.isPaused())
            co_return Failure(info.runtime.obstacle(m_spaceId));
        m_url = info.host.adjusted(QUrl::StripTrailingSlash);
        if (m_url.host().isEmpty()
            || (m_url.scheme() != "https" && m_url.scheme() != QUrl(m_access.endpoint).scheme()))
            co_return fail(ErrorCode::Unavailable,
                           compose("The Hub gives no usable address for the app of %1.", m_spaceId));
        Connection reaching = connection();
        reaching.headers.clear();
        // The app is somebody's code. A public one gets no token, and the Hub's proxy keeps this header from
        // a private one.
        if (info.isPrivate)
            reaching.headers.emplace_back("X-HF-Authorization", "Bearer " + m_access.token.toLatin1());
        setConnection(reaching);

        // It takes a visit to wake a Space. Until it is up, the proxy answers with a page of its own.
        HttpClient http(reaching, nullptr);
        ES_AWAIT(const Result<HttpAnswer> answer,
                 http.fetch({"GET", QUrl(m_url.toString() + "/health")}, 15s));
        if (answer && answer->status < 500
            && (!answer->body.trimmed().startsWith('<') || info.runtime.isRunning()))
            co_return {};
        if (std::exchange(stage, info.runtime.stageText()) != info.runtime.stageText())
            emit logged(compose("Waiting for the Space %1 (%2).", m_spaceId, stage));
        const std::chrono::milliseconds waited(clock.elapsed());
        if (reaching.startTime > 0ms && waited > reaching.startTime)
            co_return fail(ErrorCode::TimedOut,
                           compose("The Space %1 did not answer within %2 s. Its status is \"%3\".",
                                   m_spaceId, toSeconds(reaching.startTime), stage),
                           "A Space can take minutes to wake. Try again, or raise the timeout for starting.");
        ES_TRY(sleepFor(std::clamp<std::chrono::milliseconds>(waited / 5, 200ms, 3s)));
    }
}

} // namespace es
