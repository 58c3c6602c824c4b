#include "hubhttp.h"

#include "core/base/durations.h"
#include "core/base/readahead.h"
#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/client/connection.h"
#include "core/client/onetimebody.h"
#include "core/client/proxy.h"

#include <QFile>
#include <QNetworkReply>
#include <QTimer>

namespace es {

using namespace std::chrono_literals;

/// One call, through all its attempts.
class HubHttp::Exchange : public QObject
{
public:
    Exchange(HubHttp *http, HubCall call, Callback<HubAnswer> done)
        : QObject(http), m_http(http), m_call(std::move(call)), m_done(std::move(done)), m_url(m_call.url)
    {
        m_pause.setSingleShot(true);
        m_pause.callOnTimeout(this, &Exchange::attempt);
        m_pause.start(0);
        m_silence.setSingleShot(true);
        m_silence.setInterval(http->access().patience);
        m_silence.callOnTimeout(this, &Exchange::timeOut);
        connect(http, &HubHttp::cancelled, this, &Exchange::windDown, Qt::QueuedConnection);
    }

private:
    static constexpr int mostRetries = 5;
    static constexpr int mostRedirects = 5;
    static constexpr std::chrono::seconds longestWait = 6min;
    static constexpr std::chrono::milliseconds graceAfterCancel = 5s;

    QNetworkRequest request() const
    {
        QNetworkRequest made = Connection().requestFor(m_url);
        made.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
        made.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
        made.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
        made.setRawHeader("User-Agent", "envstudio/" ENVSTUDIO_VERSION);
        const HubAccess &access = m_http->access();
        if (m_call.sendsToken && !m_hasLeftHub && !access.token.isEmpty() && access.isHub(m_url))
            made.setRawHeader("Authorization", "Bearer " + access.token.toLatin1());
        if (m_call.mediaType.contains("git-lfs"))
            made.setRawHeader("Accept", m_call.mediaType);
        // Qt would take a large file that compresses well for an attack.
        if (m_call.received)
            made.setRawHeader("Accept-Encoding", "identity");
        return made;
    }

    Result<std::unique_ptr<OneTimeBody>> openBody() const
    {
        const HubCall::Body &body = m_call.body;
        if (body.file.isEmpty())
            return body.bytes.isEmpty() ? nullptr : std::make_unique<OneTimeBody>(body.bytes);
        auto file = std::make_unique<QFile>(body.file);
        if (!file->open(QIODevice::ReadOnly) || !file->seek(body.offset))
            return fail(ErrorCode::Io, compose("The file cannot be read: %1.", file->errorString()), {},
                        body.file);
        return std::make_unique<OneTimeBody>(std::move(file), body.size);
    }

    void attempt()
    {
        if (m_http->isCancelled() && !m_call.survivesCancel)
            return finishCancelled();
        auto body = m_http->access().checkUsable().and_then([this] { return openBody(); });
        if (!body)
            return finish(Failure(body.error()));
        QNetworkRequest sending = request();
        if (*body)
            (*body)->describeIn(sending, m_call.mediaType);
        else if (m_call.method != "GET")
            sending.setHeader(QNetworkRequest::ContentLengthHeader, 0);
        m_http->m_network.setProxy(proxyFor(m_url));
        m_reply = m_http->m_network.sendCustomRequest(sending, m_call.method, body->get());
        if (*body)
            body->release()->setParent(m_reply);
        boundReadingAhead(m_reply, limits::mebibyte);
        m_body.clear();
        m_hasReceived = false;
        connect(m_reply, &QNetworkReply::readyRead, this, &Exchange::read);
        connect(m_reply, &QNetworkReply::finished, this, &Exchange::conclude);
        connect(m_reply, &QNetworkReply::uploadProgress, this, [this](qint64 bytes) {
            noteLife();
            if (m_call.sent && bytes > 0 && !m_http->signalsBlocked())
                m_call.sent(bytes);
        });
        noteLife();
        if (m_http->isCancelled())
            m_silence.start(graceAfterCancel);
    }

    void noteLife()
    {
        if (!m_http->isCancelled() && m_silence.interval() > 0)
            m_silence.start();
    }

    int status() const { return m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt(); }

    void read()
    {
        noteLife();
        const QByteArray piece = m_reply->isOpen() ? m_reply->readAll() : QByteArray();
        if (m_call.received && status() / 100 == 2 && !m_http->signalsBlocked())
            m_call.received(piece, !std::exchange(m_hasReceived, true));
        else if (m_body.size() <= limits::replyBytes)
            m_body += piece;
        if (m_body.size() > limits::replyBytes && m_reply->isRunning())
            QTimer::singleShot(0, m_reply, &QNetworkReply::abort);
    }

    void conclude()
    {
        read();
        if (m_body.size() > limits::replyBytes) {
            return finish(fail(ErrorCode::Unavailable,
                               compose("%1 sent more than the limit of %2 when asked to %3.",
                                       m_url.authority(), byteLimit(limits::replyBytes), m_call.purpose),
                               "Check HF_ENDPOINT, and any proxy."));
        }
        HubAnswer answer{m_url, status(), {}, std::exchange(m_body, {})};
        for (const auto &[name, value] : m_reply->rawHeaderPairs())
            answer.headers.insert(name.toLower(), value);
        if (answer.headers.contains("x-hf-warning"))
            emit m_http->noted("The Hub warns: " + QString::fromUtf8(answer.headers["x-hf-warning"]));

        if (answer.status == 0 || (answer.succeeded() && m_reply->error() != QNetworkReply::NoError)) {
            const bool mayPass = m_reply->error() != QNetworkReply::SslHandshakeFailedError;
            // Qt's own words may quote the address, with its signature.
            const QString cause = m_reply->errorString().replace(m_url.toString(), m_url.host());
            return retry(
                {ErrorCode::Disconnected,
                 compose("%1 could not be reached to %2: %3.", m_url.authority(), m_call.purpose, cause),
                 "Check the network, any proxy, and HF_ENDPOINT."},
                mayPass && m_call.effect != HubCall::Effect::Once);
        }
        if (answer.succeeded())
            return finish(std::move(answer));
        if (answer.status / 100 == 3 && answer.headers.contains("location"))
            return redirect(answer);
        const Error error = answer.failure(m_call.purpose, m_http->access());
        const bool wasTurnedAway =
            answer.status == 429 || (answer.status == 409 && error.message.contains("conflicting operation"));
        retry(error, wasTurnedAway || (leavesOutcomeOpen(error) && m_call.effect != HubCall::Effect::Once),
              answer.requestedWait());
    }

    void redirect(const HubAnswer &answer)
    {
        const QUrl next = m_url.resolved(QUrl::fromEncoded(answer.headers["location"]));
        const bool staysHere = haveSameOrigin(m_url, next);
        // What is sent to the Hub may hold secrets or private files, so it follows no redirect away from
        // there.
        const bool mayFollow =
            m_call.method == "GET" || (answer.status >= 307 && (staysHere || !m_call.sendsToken));
        const bool isSafe = next.scheme() == "https" || next.scheme() == m_url.scheme();
        if (!mayFollow || !isSafe || ++m_redirects > mostRedirects) {
            return finish(
                fail(ErrorCode::Failed,
                     compose("The request to %1 was redirected to %2, which is not followed.", m_call.purpose,
                             next.toString(QUrl::RemoveQuery | QUrl::RemovePath | QUrl::RemoveUserInfo)),
                     "If the Hub has moved there, name it in HF_ENDPOINT."));
        }
        m_hasLeftHub = m_hasLeftHub || !staysHere;
        m_url = next;
        hangUp();
        m_pause.start(0);
    }

    void timeOut()
    {
        retry({ErrorCode::TimedOut,
               compose("%1 did not %2 within %3 s.", m_url.authority(), m_call.purpose,
                       toSeconds(m_silence.intervalAsDuration())),
               "Check the network, and try again."},
              m_call.effect != HubCall::Effect::Once);
    }

    void retry(const Error &error, bool isAllowed, std::optional<std::chrono::seconds> requested = {})
    {
        if (leavesOutcomeOpen(error) && m_call.effect != HubCall::Effect::None)
            m_doubt = error;
        if (!isAllowed || !m_call.retries || m_retries == mostRetries || requested > longestWait
            || m_http->isCancelled())
            return finish(Failure(error));
        const std::chrono::milliseconds wait = requested ? *requested : 500ms * (1 << m_retries);
        ++m_retries;
        emit m_http->noted(compose("%1 Trying again in %2 s.", error.message, toSeconds(wait)));
        hangUp();
        m_url = m_call.url;
        m_redirects = 0;
        m_hasLeftHub = false;
        m_pause.start(wait);
    }

    void windDown()
    {
        if (m_reply && (m_call.effect != HubCall::Effect::None || m_call.survivesCancel))
            m_silence.start(graceAfterCancel);
        else if (m_call.survivesCancel)
            m_pause.start(0);
        else
            finishCancelled();
    }

    void finishCancelled() { finish(Failure(m_doubt.value_or(Error{ErrorCode::Cancelled, "Cancelled."}))); }

    void hangUp()
    {
        m_silence.stop();
        m_pause.stop();
        if (QNetworkReply *reply = std::exchange(m_reply, nullptr)) {
            reply->disconnect(this);
            reply->abort();
            reply->deleteLater();
        }
    }

    void finish(Result<HubAnswer> result)
    {
        hangUp();
        deleteLater();
        if (const Callback<HubAnswer> done = std::exchange(m_done, nullptr);
            done && !m_http->signalsBlocked())
            done(std::move(result));
    }

    HubHttp *m_http;
    const HubCall m_call;
    Callback<HubAnswer> m_done;
    QUrl m_url;
    QNetworkReply *m_reply = nullptr;
    QByteArray m_body;
    QTimer m_pause{this};
    QTimer m_silence{this};
    int m_retries = 0;
    int m_redirects = 0;
    bool m_hasLeftHub = false;
    bool m_hasReceived = false;
    /// An earlier attempt that may have been carried out.
    std::optional<Error> m_doubt;
};

HubHttp::HubHttp(HubAccess access, QObject *parent) : QObject(parent), m_access(std::move(access)) {}

HubHttp::~HubHttp()
{
    // A reply that is destroyed reports its end, which must not reach an owner that is half gone.
    blockSignals(true);
}

void HubHttp::send(HubCall call, Callback<HubAnswer> done)
{
    new Exchange(this, std::move(call), std::move(done));
}

void HubHttp::ask(HubCall call, Callback<Json> done)
{
    const QString purpose = call.purpose;
    send(std::move(call), onSuccess(done, [done, purpose](const HubAnswer &answer) {
             done(answer.json().map_error([&](const Error &) {
                 return Error{
                     ErrorCode::Unavailable,
                     compose("Asked to %1, %2 did not answer with JSON.", purpose, answer.url.authority()),
                     "Check HF_ENDPOINT, and that no proxy or sign-in page is in the way."};
             }));
         }));
}

void HubHttp::cancel()
{
    if (!std::exchange(m_isCancelled, true))
        emit cancelled();
}

HubCall::Body jsonBody(const Json &value)
{
    return {QByteArray::fromStdString(dumpJson(value))};
}

} // namespace es
