#include "inprocessclient.h"

#include "core/base/text.h"
#include "core/server/messages.h"

namespace es {

InProcessClient::InProcessClient(SharedEnvironment environment, QObject *parent)
    : EnvClient(parent),
      m_environment(std::move(environment)),
      m_session(std::make_shared<SerialSession>(m_environment))
{
}

void InProcessClient::open(Callback<Description> done)
{
    callLater([this, done = std::move(done)] {
        done(Description{m_environment->metadata, m_environment->schemas});
    });
}

Result<Json> InProcessClient::playNow(Request::Kind kind, const Json &data)
{
    Q_ASSERT(m_session->runsInline());
    Answer<StepResult> answer;
    m_session->post([&](Session &session) {
        if (kind == Request::Kind::State)
            answer = session.state().map(
                [](std::string state) { return StepResult{.observation = std::move(state), .reward = {}}; });
        else
            answer = kind == Request::Kind::Reset ? session.reset(data) : session.step(data);
    });
    if (!answer) {
        const Json message = *parseJson(std::string_view(refusalMessage(Dialect::OpenEnv, answer.error())));
        return Failure(serverError(message["data"]));
    }
    if (kind == Request::Kind::State)
        return parseJson(std::string_view(answer->observation));
    return answer->toJson();
}

void InProcessClient::transmit(const Request &request)
{
    m_session->post([this, message = messageFor(request), id = m_session->id(),
                     address = m_mailbox.address()](Session &session) {
        MessageReply reply =
            answerMessage(Dialect::OpenEnv, message, {session.environment(), nullptr, &session, id});
        address.post([this, text = toQString(reply.text)] { receive(text); });
    });
}

} // namespace es
