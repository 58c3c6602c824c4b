#include "remoteclient.h"

#include "plainapi.h"
#include "plaincalls.h"
#include "replyshape.h"

#include "core/base/text.h"

namespace es {
namespace {

bool isFrameworkSchema(const Json &schemas)
{
    return member(schemas, "action").is_object() && hasMember(schemas, "observation");
}

} // namespace

RemoteClient::RemoteClient(QUrl url, const Connection &connection, QObject *parent)
    : EnvClient(parent), m_url(std::move(url)), m_connection(connection), m_http(connection, this)
{
    setReplyTime(connection.replyTime);
    connect(&m_socket, &SocketLink::opened, this, &RemoteClient::onSocketOpened);
    connect(&m_socket, &SocketLink::received, this, &RemoteClient::onSocketMessage);
    connect(&m_socket, &SocketLink::closed, this, [this](const Error &reason) {
        if (m_stage == Stage::Open)
            endSession(reason);
        else
            goWithoutSocket(reason);
    });
}

void RemoteClient::open(Callback<Description> done)
{
    m_opened = std::move(done);
    if (m_stage == Stage::Open)
        return finishOpening(m_description);
    m_stage = Stage::Discovering;
    m_discovery.start(discover(), [this](const Result<> &read) {
        read ? chooseTransport() : finishOpening(Failure(read.error()));
    });
}

void RemoteClient::openKnown(Description description, Callback<Description> done)
{
    m_opened = std::move(done);
    m_description = std::move(description);
    m_stage = Stage::Discovering;
    if (m_description.isPlain())
        finishOpening(m_description);
    else
        m_socket.open(m_url, m_connection);
}

QUrl RemoteClient::route(const QString &path) const
{
    QUrl url = m_url;
    url.setPath(url.path() + path);
    return url;
}

Task<> RemoteClient::discover()
{
    const std::array documents{std::pair("/schema", &m_description.schemas),
                               std::pair("/openapi.json", &m_openApi),
                               std::pair("/metadata", &m_description.metadata)};
    for (const auto &document : documents) {
        ES_TRY_VALUE(const HttpAnswer answer, m_http.fetch({"GET", route(document.first)}, replyTime()));
        Result<Json> json = answer.json();
        if (json)
            *document.second = std::move(*json);
        else if (!m_obstacle && (json.error().code != ErrorCode::Refused || answer.status != 404))
            m_obstacle = json.error();
    }
    co_return {};
}

void RemoteClient::chooseTransport()
{
    const bool hasSchema = isFrameworkSchema(m_description.schemas);
    if (!hasSchema || !isFrameworkApi(m_openApi))
        m_plain = describePlainApi(m_openApi);
    if (m_plain && !hasSchema)
        return finishOpening(*m_plain);
    // An untyped body says nothing, while the server's own /schema may.
    if (m_plain && !hasMember(m_plain->schemas["action"], "properties"))
        m_plain->schemas["action"] = m_description.schemas["action"];
    m_socket.open(m_url, m_connection);
}

// A server that copies /schema may have a /ws that is silent or speaks a protocol of its own.
void RemoteClient::onSocketOpened()
{
    constexpr std::chrono::milliseconds probeTime = std::chrono::seconds(3);
    if (!m_plain && isFrameworkSchema(m_description.schemas))
        return finishOpening(m_description);
    m_stage = Stage::Probing;
    m_socket.send(messageFor({Request::Kind::State}));
    QTimer::singleShot(probeTime, this, [this] {
        if (m_stage == Stage::Probing)
            goWithoutSocket({ErrorCode::TimedOut, compose("%1 does not answer on /ws.", m_url.authority())});
    });
}

void RemoteClient::onSocketMessage(const QString &message)
{
    if (m_stage == Stage::Open)
        return receive(message);
    report(false, "reply", message, message.size());
    const Json reply = parseJson(message).value_or(nullptr);
    const Json &data = member(reply, "data");
    const Json &code = member(data, "code");
    const bool isTurnedAway = code == "CAPACITY_REACHED" || code == "FACTORY_ERROR";
    if (!(member(reply, "type") == "state" && data.is_object()) && code != "EXECUTION_ERROR" && !isTurnedAway)
        return goWithoutSocket({ErrorCode::Disconnected,
                                compose("%1 does not speak OpenEnv's protocol on /ws.", m_url.authority())});
    finishOpening(m_description);
    if (isTurnedAway)
        receive(message);
}

void RemoteClient::goWithoutSocket(const Error &reason)
{
    m_stage = Stage::Discovering;
    m_socket.abort();
    if (m_plain)
        return finishOpening(*m_plain);
    // An answer over HTTP may have said why.
    if (reason.origin == Error::Origin::FullServer) {
        const Error why = m_obstacle.value_or(reason);
        return finishOpening(Failure(Error{reason.code, why.message, reason.hint, {}, why.origin}));
    }
    if (isFrameworkSchema(m_description.schemas)) {
        return finishOpening(
            fail(reason.code, reason.message,
                 "It is OpenEnv's own server, which forgets the episode between HTTP requests. "
                 "Check the token, and that any proxy in between passes WebSockets on."));
    }
    // The last chance is a server that publishes no OpenAPI document. Asking this way takes no step.
    m_http.send({"OPTIONS", route("/step")}, replyTime(), [this, reason](const Result<HttpAnswer> &answer) {
        // Python's http.server knows no OPTIONS, so there the reset has to tell.
        constexpr int notImplemented = 501;
        if (answer && (answer->headers.value("allow").contains("POST") || answer->status == notImplemented))
            return finishOpening(assumePlainApi());
        finishOpening(Failure(m_obstacle.value_or(
            Error{reason.code, reason.message + " It has no /reset and /step either.", reason.hint})));
    });
}

void RemoteClient::finishOpening(const Result<Description> &result)
{
    m_stage = result ? Stage::Open : Stage::Closed;
    callLater([done = std::exchange(m_opened, {}), result] { done(result); });
    if (result)
        m_description = *result;
    else
        endSession(result.error());
}

void RemoteClient::transmit(const Request &request)
{
    if (m_description.isPlain())
        sendOverHttp(request);
    else
        m_socket.send(messageFor(request));
}

void RemoteClient::sendOverHttp(const Request &request)
{
    const Request::Kind kind = request.kind;
    const std::optional<HttpCall> call =
        plainCall(m_url, m_description.routes, request, kind == Request::Kind::Reset ? Json() : m_session);
    if (!call)
        return answer(0, [] { return fail(ErrorCode::Refused, "The server has no /state."); });
    report(true,
           call->method + ' '
               + call->url.toString(QUrl::RemoveScheme | QUrl::RemoveAuthority | QUrl::FullyEncoded),
           call->body, call->body.size());

    // EnvClient keeps the time.
    m_http.send(*call, {}, [this, kind](const Result<HttpAnswer> &arrived) {
        if (!arrived)
            return endSession(arrived.error());
        report(false, QString::number(arrived->status), arrived->body.left(WireMessage::longestText),
               arrived->body.size());
        answer(arrived->body.size(), [kind, arrived = *arrived]() -> Result<Reply> {
            Result<Json> body = arrived.json();
            if (kind != Request::Kind::State)
                return std::move(body).map(readReply);
            // No episode should end over a state that cannot be had.
            if (!body)
                return fail(ErrorCode::Refused, body.error().message);
            return Reply{std::move(*body)};
        });
    });
}

void RemoteClient::noteReset(const Json &arguments, const Json &result)
{
    m_session = sessionOf(arguments, result);
}

void RemoteClient::hangUp()
{
    m_socket.abort();
    m_http.abort();
}

} // namespace es
