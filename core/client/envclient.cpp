#include "envclient.h"

#include "replyshape.h"

#include "core/base/background.h"
#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/schema/validator.h"

namespace es {

Error serverError(const Json &data)
{
    const QString code = shortened(textOf(member(data, "code")), 80);
    // The wire log and the server's own have the rest.
    constexpr qsizetype longest = 4000;
    const QString message = shortened(textOf(member(data, "message")), longest);
    if (const Json &errors = member(data, "errors"); errors.is_array() && !errors.empty())
        return {ErrorCode::Refused,
                compose("The environment refused it: %1.", shortened(describeViolations(errors), longest))};
    if (code == "CAPACITY_REACHED")
        return {.code = ErrorCode::Disconnected,
                .message = "The server is full. " + message,
                .hint = "Close one of its other sessions, or raise its limit.",
                .origin = Error::Origin::FullServer};
    if (code == "FACTORY_ERROR" || code == "SESSION_ERROR")
        return {ErrorCode::Disconnected, message};
    return {.code = ErrorCode::Refused,
            .message = compose("The environment failed: %1", message.isEmpty() ? code : message),
            .origin = Error::Origin::Environment};
}

namespace {

/// `awaited` is the type of message that would answer, or empty if nothing was asked.
Result<Reply> readMessage(const QString &text, std::string_view awaited)
{
    Result<Json> message = parseReply(text.toStdString());
    const std::string type = message ? stringOf(member(*message, "type")) : std::string();
    if (type == "error") {
        Error error = serverError(member(*message, "data"));
        if (awaited.empty())
            error.code = ErrorCode::Disconnected;
        return Failure(error);
    }
    if (awaited.empty() || type != awaited || !member(*message, "data").is_object())
        return fail(ErrorCode::Disconnected,
                    "The server sent something that is not an OpenEnv reply: " + shortened(text, 120),
                    message ? QString() : message.error().message);
    Json data = std::move((*message)["data"]);
    Reply reply = type == "state" ? Reply{std::move(data)} : readReply(std::move(data));
    reply.rubric = member(*message, "rubric");
    if (hasMember(*message, "drawing"))
        reply.drawing = std::move((*message)["drawing"]);
    // A project may also log an exception that it has dealt with.
    if (const Json &bug = member(*message, "tool_bug");
        bug.is_object() && !member(member(reply.value, "observation"), "error").is_null())
        reply.toolBug = Error{.code = ErrorCode::Refused,
                              .message = textOf(member(bug, "message")),
                              .origin = member(bug, "is_slip") == true ? Error::Origin::Environment
                                                                       : Error::Origin::Other};
    return reply;
}

} // namespace

EnvClient::EnvClient(QObject *parent) : QObject(parent)
{
    m_deadline.setSingleShot(true);
    connect(&m_deadline, &QTimer::timeout, this, [this] {
        endSession({ErrorCode::TimedOut,
                    compose("The environment did not answer within %1 s.", toSeconds(m_replyTime)),
                    "The session was closed, because a late answer would be taken for the next one. If its "
                    "steps are slow, raise the timeout."});
    });
}

void EnvClient::send(Request request, Callback<Reply> done)
{
    m_waiting.push_back({std::move(request), std::move(done)});
    if (m_ending && !m_isReading)
        complete(Failure(*m_ending));
    else if (m_waiting.size() == 1)
        sendFront();
}

Task<Reply> EnvClient::ask(Request request)
{
    Pending<Reply> reply;
    send(std::move(request), reply.callback());
    co_return co_await reply;
}

void EnvClient::listTools(const Description &description, const Callback<Json> &done)
{
    if (!description.usesTools())
        return callLater([done] { done(Json()); });
    send({Request::Kind::Step, {{"type", "list_tools"}}}, [done](const Result<Reply> &listed) {
        if (listed || listed.error().code == ErrorCode::Refused)
            done(listed ? member(member(listed->value, "observation"), "tools") : Json());
        else
            done(Failure(listed.error()));
    });
}

void EnvClient::sendFront()
{
    if (m_replyTime.count() > 0)
        m_deadline.start(m_replyTime);
    m_sinceSent.start();
    transmit(m_waiting.front().request);
}

std::string EnvClient::messageFor(const Request &request)
{
    Json message{{"type", request.name()}};
    if (request.kind != Request::Kind::State)
        message["data"] = request.data;
    std::string text = dumpJson(message);
    report(true, request.name(), toQString(text), std::ssize(text));
    return text;
}

void EnvClient::receive(const QString &message)
{
    if (m_ending)
        return;
    report(false, "reply", message, message.size());
    if (m_waiting.empty() || m_isReading)
        return endSession(readMessage(message, {}).error());
    const char *awaited = m_waiting.front().request.kind == Request::Kind::State ? "state" : "observation";
    answer(message.size(), [message, awaited] { return readMessage(message, awaited); });
}

void EnvClient::answer(qint64 size, std::function<Result<Reply>()> read)
{
    const double milliseconds = static_cast<double>(m_sinceSent.nsecsElapsed()) / 1e6;
    m_deadline.stop();
    m_isReading = true;
    compute(this, size > heavyBytes, std::move(read), [this, milliseconds](Result<Reply> reply) {
        m_isReading = false;
        if (reply)
            reply->milliseconds = milliseconds;
        if (reply && m_waiting.front().request.kind == Request::Kind::Reset)
            noteReset(m_waiting.front().request.data, reply->value);
        if (reply || reply.error().code == ErrorCode::Refused)
            complete(std::move(reply));
        else if (!m_ending)
            return endSession(reply.error());

        if (m_ending)
            endSession(*std::exchange(m_ending, std::nullopt));
        else if (!m_waiting.empty())
            sendFront();
    });
}

void EnvClient::complete(Result<Reply> reply)
{
    m_deadline.stop();
    callLater([done = std::move(m_waiting.front().done),
               reply = std::make_shared<Result<Reply>>(std::move(reply))] { done(std::move(*reply)); });
    m_waiting.pop_front();
}

void EnvClient::endSession(const Error &error)
{
    if (m_ending)
        return;
    m_ending = error;
    // An answer that has arrived still counts. answer() comes back here once it is read.
    if (m_isReading)
        return;
    hangUp();
    while (!m_waiting.empty())
        complete(Failure(error));
    callLater([this, error] { emit lost(error); });
}

void EnvClient::report(bool isSent, const QString &label, const QString &text, qint64 size)
{
    emit wired({isSent, label, text.left(WireMessage::longestText), size});
}

void EnvClient::callLater(std::function<void()> callback)
{
    QMetaObject::invokeMethod(
        this,
        [this, callback = std::move(callback)] {
            if (!m_lifetime.stop_requested())
                callback();
        },
        Qt::QueuedConnection);
}

} // namespace es
