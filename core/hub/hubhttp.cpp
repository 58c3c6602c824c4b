#include "hubhttp.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/client/backoff.h"

namespace es {

HubHttp::HubHttp(HubAccess access, std::stop_token stop)
    : m_access(std::move(access)), m_stop(std::move(stop))
{
}

Task<HubAnswer> HubHttp::send(HubCall call)
{
    using enum HubCall::Effect;
    constexpr int maxRetries = 5;
    constexpr std::chrono::minutes longestWait(6);
    Backoff backoff(call.retries ? maxRetries : 0);
    // Becomes the error of an attempt that may have been carried out.
    Failure afterStop = cancelled();
    while (call.survivesCancel || !m_stop.stop_requested()) {
        ES_TRY(m_access.checkUsable());
        ES_AWAIT(const Result<HubAnswer> answer, firstOf(attempt(call), failAfterStop(call)));
        if (answer && answer->succeeded())
            co_return answer;
        const Error error = answer ? answer->failure(call.purpose, m_access) : answer.error();
        if (error.code == ErrorCode::Cancelled)
            break;
        if (leavesOutcomeOpen(error) && call.effect != None)
            afterStop = Failure(error);
        const int status = answer ? answer->status : 0;
        const bool wasTurnedAway =
            status == 429 || (status == 409 && error.message.contains("conflicting operation"));
        const bool mayPass =
            leavesOutcomeOpen(error) && call.effect != Once && error.origin != Error::Origin::Permanent;
        const std::optional<Backoff::Time> wait =
            backoff.next(answer ? answer->requestedWait() : std::nullopt);
        if (!(wasTurnedAway || mayPass) || !wait || *wait > longestWait || m_stop.stop_requested())
            co_return Failure(error);
        emit noted(compose("%1 Trying again in %2 s.", error.message, toSeconds(*wait)));
        ES_AWAIT(std::ignore, sleepFor(*wait, m_stop));
    }
    co_return afterStop;
}

Task<HubAnswer> HubHttp::attempt(HubCall call)
{
    constexpr int maxRedirects = 5;
    bool hasLeftHub = false;
    for (int redirects = 0;; ++redirects) {
        ES_AWAIT(Result<HttpAnswer> answer, m_http.fetch(httpCallFor(call, hasLeftHub), m_access.timeout));
        if (!answer && answer.error().code != ErrorCode::Io) {
            answer.error().message.prepend(compose("The request to %1 failed. ", call.purpose));
            answer.error().hint = "Check the network, any proxy, and HF_ENDPOINT.";
        }
        if (!answer)
            co_return Failure(answer.error());
        if (answer->headers.contains("x-hf-warning"))
            emit noted("The Hub warns: " + QString::fromUtf8(answer->headers["x-hf-warning"]));
        if (answer->status / 100 != 3 || !answer->headers.contains("location"))
            co_return HubAnswer{std::move(*answer)};

        const QUrl next = call.url.resolved(QUrl::fromEncoded(answer->headers["location"]));
        const bool staysHere = haveSameOrigin(call.url, next);
        // What is sent to the Hub may hold secrets or private files, so it follows no redirect away from
        // there.
        const bool mayFollow =
            call.method == "GET" || (answer->status >= 307 && (staysHere || !call.sendsToken));
        const bool isSafe = next.scheme() == "https" || next.scheme() == call.url.scheme();
        if (!mayFollow || !isSafe || redirects == maxRedirects)
            co_return fail(
                ErrorCode::Failed,
                compose("The request to %1 was redirected to %2, which is not followed.", call.purpose,
                        next.toString(QUrl::RemoveQuery | QUrl::RemovePath | QUrl::RemoveUserInfo)),
                "If the Hub has moved there, name it in HF_ENDPOINT.");
        hasLeftHub = hasLeftHub || !staysHere;
        call.url = next;
    }
}

Task<HubAnswer> HubHttp::failAfterStop(HubCall call)
{
    constexpr std::chrono::seconds grace(5);
    Pending<> stopped(m_stop);
    [[maybe_unused]] const Result<> reason = co_await stopped;
    if (call.effect == HubCall::Effect::None && !call.survivesCancel)
        co_return cancelled();
    ES_TRY(sleepFor(grace));
    co_return fail(ErrorCode::TimedOut,
                   compose("%1 did not %2 within %3 s.", call.url.authority(), call.purpose, grace.count()),
                   "Check the network, and try again.");
}

HttpCall HubHttp::httpCallFor(const HubCall &call, bool hasLeftHub) const
{
    Headers headers{{"User-Agent", "envstudio/" ENVSTUDIO_VERSION}};
    if (call.sendsToken && !hasLeftHub && !m_access.token.isEmpty() && m_access.isHub(call.url))
        headers.emplace_back("Authorization", "Bearer " + m_access.token.toLatin1());
    if (call.mediaType.contains("git-lfs"))
        headers.emplace_back("Accept", call.mediaType);
    return {call.method, call.url, call.body, headers, call.file, call.mediaType, call.sent, call.received};
}

Task<Json> HubHttp::ask(HubCall call)
{
    ES_TRY_VALUE(const HubAnswer answer, send(call));
    if (Result<Json> json = answer.parsedBody())
        co_return json;
    co_return fail(ErrorCode::Unavailable,
                   compose("Asked to %1, %2 did not answer with JSON.", call.purpose, answer.url.authority()),
                   "Check HF_ENDPOINT, and that no proxy or sign-in page is in the way.");
}

QByteArray jsonBody(const Json &value)
{
    return QByteArray::fromStdString(dumpJson(value));
}

} // namespace es
