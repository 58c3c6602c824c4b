#include "spacerunner.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/hub/hubclient.h"

namespace es {

using namespace std::chrono_literals;

SpaceRunner::SpaceRunner(QString spaceId, const HubAccess &access, const Connection &connection,
                         QObject *parent)
    : Runner(connection, parent), m_spaceId(std::move(spaceId)), m_hub(new HubClient(access, this))
{
    connect(m_hub, &HubHttp::noted, this, &Runner::logged);
}

void SpaceRunner::start()
{
    if (!m_waited.isValid())
        m_waited.start();
    m_hub->info(m_spaceId, [this](const Result<SpaceInfo> &info) {
        if (m_hub->isCancelled())
            return;
        if (!info)
            emit failed(info.error());
        else if (info->runtime.hasFailed() || info->runtime.isPaused())
            emit failed(info->runtime.obstacle(m_spaceId));
        else
            visit(*info);
    });
}

void SpaceRunner::stop()
{
    m_hub->cancel();
    if (m_http)
        m_http->abort();
    Runner::stop();
}

void SpaceRunner::visit(const SpaceInfo &info)
{
    const HubAccess &access = m_hub->access();
    m_url = info.host.adjusted(QUrl::StripTrailingSlash);
    if (m_url.host().isEmpty()
        || (m_url.scheme() != "https" && m_url.scheme() != QUrl(access.endpoint).scheme()))
        return emit failed({ErrorCode::Unavailable,
                            compose("The Hub gives no usable address for the app of %1.", m_spaceId)});
    Connection reaching = connection();
    reaching.headers.clear();
    // The app is somebody's code. A public one gets no token, and the Hub's proxy keeps this header from a
    // private one.
    if (info.isPrivate)
        reaching.headers.emplace_back("X-HF-Authorization", "Bearer " + access.token.toLatin1());
    setConnection(reaching);

    // It takes a visit to wake a Space. Until it is up, the proxy answers with a page of its own.
    m_http.reset(new HttpClient(reaching, this));
    m_http->send({"GET", QUrl(m_url.toString() + "/health")}, 15s,
                 [this, runtime = info.runtime](const Result<HttpAnswer> &answer) {
                     const bool isPage = answer && answer->body.trimmed().startsWith('<');
                     if (answer && answer->status < 500 && (!isPage || runtime.isRunning()))
                         emit ready();
                     else
                         tryAgain(runtime.stageText());
                 });
}

void SpaceRunner::tryAgain(const QString &stage)
{
    const std::chrono::milliseconds waited(m_waited.elapsed());
    if (std::exchange(m_stage, stage) != stage)
        emit logged(compose("Waiting for the Space %1 (%2).", m_spaceId, stage));
    if (connection().startTime > 0ms && waited > connection().startTime) {
        return emit failed(
            {ErrorCode::TimedOut,
             compose("The Space %1 did not answer within %2 s. Its status is \"%3\".", m_spaceId,
                     toSeconds(connection().startTime), stage),
             "A Space can take minutes to wake. Try again, or raise the time-out for starting."});
    }
    QTimer::singleShot(std::clamp<std::chrono::milliseconds>(waited / 5, 200ms, 3s), this,
                       &SpaceRunner::start);
}

} // namespace es
