#pragma once

#include "probe.h"
#include "testing.h"

#include "core/client/envclient.h"
#include "core/project/levelfile.h"
#include "core/server/messages.h"

namespace es::testing {

inline SharedEnvironment probeEnvironment()
{
    return Environment::load(envstudio::environmentTable<probe::Probe>()).value();
}

inline SharedEnvironment levelEnvironment(const QString &text)
{
    return loadLevel(parseLevel(text, "level.yaml").value()).value();
}

inline Result<Json> send(EnvClient &client, const Request &request)
{
    return await<Reply>([&](auto done) { client.send(request, done); }).map([](Reply reply) {
        return std::move(reply.value);
    });
}

/// Plays a session by its messages, with no socket and no event loop. Each call gives the reply's `data`.
class Player
{
public:
    explicit Player(SharedEnvironment environment) : m_session(std::move(environment)) {}

    Json reset(const Json &arguments = Json::object())
    {
        return send({{"type", "reset"}, {"data", arguments}});
    }
    Json step(const Json &action) { return send({{"type", "step"}, {"data", action}}); }
    Json state() { return send({{"type", "state"}}); }

private:
    Json send(const Json &message)
    {
        const MessageReply reply = answerMessage(Dialect::OpenEnv, dumpJson(message),
                                                 {m_session.environment(), nullptr, &m_session});
        return json(toQString(reply.text))["data"];
    }

    Session m_session;
};

} // namespace es::testing
