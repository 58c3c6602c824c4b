#include "httpclient.h"

#include "onetimebody.h"
#include "proxy.h"
#include "replyshape.h"

#include "core/base/durations.h"
#include "core/base/readahead.h"
#include "core/base/text.h"
#include "core/schema/validator.h"

#include <QFile>
#include <QNetworkReply>
#include <QPointer>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QTimer>

namespace es {
namespace {

Error transportError(const QNetworkReply &reply)
{
    const QUrl url = reply.request().url();
    const QString server = url.authority();
    // Qt's own words may quote the address, with a signature in it.
    const QString cause = reply.errorString().replace(url.toString(), url.host());
    switch (reply.error()) {
    case QNetworkReply::RemoteHostClosedError:
    case QNetworkReply::ContentReSendError:
        return {ErrorCode::Disconnected,
                compose("The connection to %1 was closed before the answer.", server),
                "Check that the server is still running, and whether it wants http or https."};
    case QNetworkReply::SslHandshakeFailedError:
        return {ErrorCode::Disconnected,
                compose("%1 cannot be reached securely: %2.", server, cause),
                "Check whether it wants http. To trust a private certificate, name it in SSL_CERT_FILE.",
                {},
                Error::Origin::Permanent};
    case QNetworkReply::InsecureRedirectError:
        return {ErrorCode::Disconnected, compose("%1 redirects to another address.", server),
                "Connect to the final address itself."};
    default:
        break;
    }
    const QNetworkProxy proxy = proxyFor(url);
    const QString through =
        proxy.type() == QNetworkProxy::NoProxy ? QString() : " through the proxy " + proxy.hostName();
    return {ErrorCode::Disconnected, compose("%1 cannot be reached%2: %3.", server, through, cause),
            "Check the address, and that its server is running."};
}

/// Qt tries to rewind a OneTimeBody, and reports a loss, for a redirect and for a reply that states no
/// length.
bool isWholeDespiteError(const QNetworkReply &reply)
{
    const bool hasLength = reply.hasRawHeader("Content-Length") || reply.hasRawHeader("Transfer-Encoding");
    return reply.error() == QNetworkReply::ContentReSendError
           && (!hasLength || reply.hasRawHeader("Location"));
}

Failure replyTooLarge(const QString &message)
{
    return Failure(Error{.code = ErrorCode::Disconnected,
                         .message = compose(message, byteLimit(limits::replyBytes)),
                         .origin = Error::Origin::Permanent});
}

/// Returns null if the call has no body.
Result<std::unique_ptr<OneTimeBody>> bodyOf(const HttpCall &call)
{
    if (call.file.path.isEmpty())
        return call.body.isEmpty() ? nullptr : std::make_unique<OneTimeBody>(call.body);
    auto file = std::make_unique<QFile>(call.file.path);
    if (!file->open(QIODevice::ReadOnly) || !file->seek(call.file.offset))
        return fail(ErrorCode::Io, compose("The file cannot be read: %1.", file->errorString()), {},
                    call.file.path);
    return std::make_unique<OneTimeBody>(std::move(file), call.file.size);
}

int statusOf(const QNetworkReply &reply)
{
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

/// What FastAPI and its kin say in an error's body.
QString complaintIn(const QByteArray &body)
{
    const Json parsed =
        parseJson(std::string_view(body.left(limits::mebibyte).toStdString())).value_or(nullptr);
    if (member(parsed, "detail").is_array())
        return describeViolations(parsed["detail"]).replace("body.", "");
    for (const char *name : {"detail", "error", "message"}) {
        if (member(parsed, name).is_string())
            return textOf(parsed[name]);
    }
    return QString::fromUtf8(body.left(1000)).simplified();
}

} // namespace

Result<Json> HttpAnswer::json() const
{
    static const QRegularExpression title("<(?:title|h1)[^>]*>([^<]+)",
                                          QRegularExpression::CaseInsensitiveOption);
    const QString server = url.authority();
    const QString start = QString::fromUtf8(body.left(4096)).trimmed();
    if (status == 401 || status == 407 || (status == 403 && start.startsWith('<'))) {
        return fail(ErrorCode::PermissionDenied, compose("%1 refused access (status %2).", server, status),
                    status == 407 ? "The proxy wants a user and password in its variable."
                                  : "Give the token or headers that it needs, or check them. envctl takes "
                                    "--token or ENVSTUDIO_TOKEN.");
    }
    if (start.startsWith('<')) {
        const QString named = title.match(start).captured(1).simplified();
        return fail(ErrorCode::Unavailable,
                    compose("%1 answered with an HTML page instead of JSON (status %2%3).", server, status,
                            named.isEmpty() ? named : ", \"" + shortened(named, 80) + '"'),
                    status >= 500 ? "The server may be starting, asleep or down. Try again shortly."
                                  : "Check that this is the address of the environment's own server.");
    }
    if (succeeded()) {
        return parseReply(std::string_view(body.constData(), body.size())).map_error([&](const Error &error) {
            return Error{ErrorCode::Unavailable, compose("%1 did not answer with JSON.", server),
                         error.message};
        });
    }

    const QString complaint = shortened(complaintIn(body), 400);
    if (status == 429 || status == 503) {
        return Failure(
            Error{.code = ErrorCode::Refused,
                  .message = compose("The server is full or busy (status %1): %2", status, complaint),
                  .hint = "Try again shortly.",
                  .origin = Error::Origin::FullServer});
    }
    if (status == 502 || status == 504)
        return fail(ErrorCode::Unavailable,
                    compose("%1 cannot reach its environment (status %2).", server, status));
    if (status == 403)
        return fail(ErrorCode::Refused, compose("%1 refused access (status 403): %2", server, complaint),
                    "It may need a token or headers.");
    if (status >= 500) {
        return Failure(Error{.code = ErrorCode::Refused,
                             .message = compose("The environment failed (status %1): %2", status, complaint),
                             .hint = "The server's log has the cause.",
                             .origin = Error::Origin::Environment});
    }
    return fail(ErrorCode::Refused, compose("The environment refused it (status %1): %2", status, complaint),
                complaint.contains("query.")
                    ? "Give that parameter: --query NAME=VALUE, or Parameters in Play."
                    : "");
}

std::optional<std::chrono::milliseconds> HttpAnswer::retryAfter() const
{
    bool isNumber = false;
    const double seconds = headers.value("retry-after").toDouble(&isNumber);
    return isNumber && seconds >= 0 ? std::optional(fromSeconds(std::min(seconds, limits::longestSeconds)))
                                    : std::nullopt;
}

HttpClient::HttpClient(Connection connection, QObject *parent, Use use)
    : QObject(parent), m_connection(std::move(connection)), m_use(use)
{
    // The headers may hold a token.
    m_network.setRedirectPolicy(use == Use::Requests ? QNetworkRequest::SameOriginRedirectPolicy
                                                     : QNetworkRequest::ManualRedirectPolicy);
}

Result<QNetworkReply *> HttpClient::startRequest(const HttpCall &call)
{
    ES_ASSIGN_OR_RETURN(std::unique_ptr<OneTimeBody> body, bodyOf(call));
    QNetworkRequest request = m_connection.requestFor(call.url);
    for (const auto &[name, value] : call.headers)
        request.setRawHeader(name, value);
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    // Qt would refuse a tenth of that if it compresses well.
    request.setDecompressedSafetyCheckThreshold(limits::replyBytes);
    if (call.received)
        request.setRawHeader("Accept-Encoding", "identity");
    if (body)
        body->describeIn(request, call.mediaType);
    m_network.setProxy(proxyFor(call.url));
    if (m_use == Use::Requests) {
        // With no second attempt, a kept connection that the server has just dropped would fail a good
        // request.
        request.setRawHeader("Connection", "close");
        dropKeptConnections();
    } else {
        request.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
        if (!body && call.method != "GET")
            request.setHeader(QNetworkRequest::ContentLengthHeader, 0);
    }
    QNetworkReply *reply = m_network.sendCustomRequest(request, call.method, body.get());
    if (body)
        body.release()->setParent(reply);
    boundReadingAhead(reply, limits::replyBytes + limits::mebibyte);
    return reply;
}

QNetworkReply *HttpClient::send(const HttpCall &call, std::chrono::milliseconds timeout,
                                Callback<HttpAnswer> done)
{
    const Result<QNetworkReply *> started = startRequest(call);
    if (!started) {
        done(Failure(started.error()));
        return nullptr;
    }
    QNetworkReply *reply = *started;
    const auto finish = [this, reply, done = std::move(done)](Result<HttpAnswer> answer) {
        if (!reply->disconnect(this))
            return;
        // Qt closes an aborted request's connection late, which would cut off the next request on it.
        m_hasKeptConnection |= !answer || !reply->rawHeader("Connection").toLower().contains("close");
        reply->abort();
        reply->deleteLater();
        done(std::move(answer));
    };
    auto *deadline = new QTimer(reply);
    deadline->setSingleShot(true);
    deadline->callOnTimeout(reply, [finish, server = call.url.authority(), timeout] {
        finish(fail(ErrorCode::TimedOut,
                    compose("%1 did not answer within %2 s.", server, toSeconds(timeout)),
                    "If it is only slow, raise the timeout."));
    });
    if (timeout.count() > 0)
        deadline->start(timeout);
    const auto noteLife = [this, deadline] {
        if (m_use == Use::Transfers && deadline->isActive())
            deadline->start();
    };
    const auto passOn = [reply, received = call.received, isFirst = std::make_shared<bool>(true)] {
        if (received && statusOf(*reply) / 100 == 2 && reply->isOpen())
            received(reply->readAll(), std::exchange(*isFirst, false));
    };
    connect(reply, &QNetworkReply::uploadProgress, this, [noteLife, sent = call.sent](qint64 bytes) {
        noteLife();
        if (sent && bytes > 0)
            sent(bytes);
    });
    connect(reply, &QNetworkReply::readyRead, this, [reply, finish, noteLife, passOn] {
        noteLife();
        passOn();
        if (reply->bytesAvailable() > limits::replyBytes)
            finish(replyTooLarge("The reply is larger than the limit of %1."));
    });
    connect(reply, &QNetworkReply::finished, this, [reply, finish, passOn] {
        const int status = statusOf(*reply);
        passOn();
        if (status == 0
            || (status < 400 && reply->error() != QNetworkReply::NoError && !isWholeDespiteError(*reply)))
            return finish(Failure(transportError(*reply)));
        HttpAnswer answer{reply->request().url(), status, reply->readAll()};
        for (const auto &[name, value] : reply->rawHeaderPairs())
            answer.headers.insert(name.toLower(), value);
        finish(std::move(answer));
    });
    // After this error Qt never finishes. Later, since aborting from here would raise a second one.
    connect(reply, &QNetworkReply::errorOccurred, this, [reply, finish] {
        if (reply->errorString().startsWith("Decompression failed"))
            QTimer::singleShot(0, reply, [finish] {
                finish(replyTooLarge("The reply cannot be decompressed within the limit of %1."));
            });
    });
    return reply;
}

Task<HttpAnswer> HttpClient::fetch(HttpCall call, std::chrono::milliseconds timeout)
{
    Pending<HttpAnswer> pending;
    const QPointer<QNetworkReply> reply = send(call, timeout, pending.callback());
    const auto aborting = qScopeGuard([&] {
        if (reply && !pending.isSet())
            reply->abort();
    });
    co_return co_await pending;
}

void HttpClient::dropKeptConnections()
{
    // Dropping them would also end running requests, and forget the sign-in to a proxy.
    if (m_hasKeptConnection && m_network.proxy().user().isEmpty()
        && std::ranges::none_of(m_network.findChildren<QNetworkReply *>(), &QNetworkReply::isRunning)) {
        m_network.clearConnectionCache();
        m_hasKeptConnection = false;
    }
}

void HttpClient::abort()
{
    for (QNetworkReply *reply : m_network.findChildren<QNetworkReply *>()) {
        m_hasKeptConnection |= reply->isRunning();
        reply->disconnect(this);
        reply->abort();
        reply->deleteLater();
    }
}

} // namespace es
