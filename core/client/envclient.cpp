#include "envclient.h"

#include "core/base/text.h"
#include "core/schema/validator.h"

namespace es {
namespace {

Error serverError(const Json &data)
{
    const QString code = textOf(member(data, "code"));
    const QString message = textOf(member(data, "message"));
    if (const Json &errors = member(data, "errors"); errors.is_array() && !errors.empty())
        return {ErrorCode::Refused, compose("The environment refused it: %1.", describeViolations(errors))};
    if (code == "CAPACITY_REACHED")
        return {ErrorCode::Disconnected, message, "Close one of its other sessions, or raise its limit."};
    if (code == "FACTORY_ERROR" || code == "SESSION_ERROR")
        return {ErrorCode::Disconnected, message};
    return {ErrorCode::Refused, compose("The environment failed: %1", message.isEmpty() ? code : message)};
}

} // namespace

bool Description::usesTools() const
{
    const Json &fields = member(member(schemas, "action"), "properties");
    return hasMember(fields, "tool_name") && member(member(fields, "type"), "default") == "call_tool";
}

EnvClient::EnvClient(QObject *parent) : QObject(parent)
{
    m_deadline.setSingleShot(true);
    connect(&m_deadline, &QTimer::timeout, this, [this] {
        endSession({ErrorCode::TimedOut,
                    compose("The environment did not answer within %1 s.",
                            std::chrono::duration<double>(m_replyTime).count()),
                    "The session was closed, because a late answer would be taken for the next one."});
    });
}

void EnvClient::reset(const Json &arguments, Callback<Json> done)
{
    enqueue({{"type", "reset"}, {"data", arguments}}, "observation", std::move(done));
}

void EnvClient::step(const Json &action, Callback<Json> done)
{
    enqueue({{"type", "step"}, {"data", action}}, "observation", std::move(done));
}

void EnvClient::state(Callback<Json> done)
{
    enqueue({{"type", "state"}}, "state", std::move(done));
}

void EnvClient::enqueue(const Json &message, std::string_view expectedType, Callback<Json> done)
{
    m_requests.push_back({dumpJson(message), expectedType, std::move(done)});
    if (m_ending)
        complete(Failure(*m_ending));
    else if (m_requests.size() == 1)
        sendFront();
}

void EnvClient::sendFront()
{
    if (m_replyTime.count() > 0)
        m_deadline.start(m_replyTime);
    transmit(std::exchange(m_requests.front().message, {}));
}

void EnvClient::receive(std::string_view message)
{
    if (m_ending)
        return;
    Result<Json> reply = parseJson(message);
    const std::string type = reply ? stringOf(member(*reply, "type")) : std::string();
    if (type == "error") {
        const Error error = serverError(member(*reply, "data"));
        if (error.code != ErrorCode::Refused || m_requests.empty())
            return endSession({ErrorCode::Disconnected, error.message, error.hint});
        complete(Failure(error));
    } else if (m_requests.empty() || type != m_requests.front().expectedType
               || !member(*reply, "data").is_object()) {
        return endSession({ErrorCode::Disconnected, "The server sent something that is not an OpenEnv reply: "
                                                        + shortened(toQString(message), 120)});
    } else {
        complete(std::move((*reply)["data"]));
    }
    if (!m_requests.empty())
        sendFront();
}

void EnvClient::complete(Result<Json> reply)
{
    m_deadline.stop();
    callLater([done = std::move(m_requests.front().done),
               reply = std::make_shared<Result<Json>>(std::move(reply))] { done(std::move(*reply)); });
    m_requests.pop_front();
}

void EnvClient::endSession(const Error &error)
{
    if (m_ending)
        return;
    m_ending = error;
    hangUp();
    while (!m_requests.empty())
        complete(Failure(error));
    callLater([this, error] { emit lost(error); });
}

void EnvClient::callLater(std::function<void()> callback)
{
    QMetaObject::invokeMethod(
        this,
        [this, callback = std::move(callback)] {
            if (!signalsBlocked())
                callback();
        },
        Qt::QueuedConnection);
}

} // namespace es
