#include "recorder.h"

#include <QRandomGenerator>

namespace es {

std::uint64_t newSeed()
{
    constexpr quint32 seeds = 100'000;
    return QRandomGenerator::global()->bounded(seeds);
}

std::shared_ptr<Recorder> Recorder::create(EnvClient &client, std::shared_ptr<Secrets> secrets,
                                           NewEpisode newEpisode)
{
    return std::shared_ptr<Recorder>(new Recorder(client, std::move(secrets), std::move(newEpisode)));
}

Recorder::Recorder(EnvClient &client, std::shared_ptr<Secrets> secrets, NewEpisode newEpisode)
    : m_client(client), m_secrets(std::move(secrets)), m_newEpisode(std::move(newEpisode))
{
}

void Recorder::play(const Request &request, Callback<Turn> done, Json note)
{
    Turn turn{request.kind == Request::Kind::Reset ? 0 : m_step + 1, m_secrets->conceal(request.data),
              m_secrets->conceal(request.query)};
    m_secrets->scrub(note);
    turn.note = std::move(note);
    const Request revealed{request.kind, m_secrets->reveal(turn.input), m_secrets->reveal(turn.query)};
    m_client.send(revealed, [self = shared_from_this(), turn = std::move(turn),
                             done = std::move(done)](Result<Reply> reply) {
        if (reply)
            return self->keepReply(turn, std::move(*reply), done);
        done(Failure(self->m_secrets->scrubbed(reply.error())));
    });
}

Task<Turn> Recorder::take(Request request, Json note)
{
    Pending<Turn> turn;
    play(request, turn.callback(), std::move(note));
    co_return co_await turn;
}

void Recorder::keepReply(Turn turn, Reply reply, Callback<Turn> done)
{
    m_step = turn.step;
    if (turn.step == 0 && m_newEpisode)
        m_episode = m_newEpisode();
    const bool heavy = isHeavy(reply.value);
    compute(
        &m_client, heavy,
        [turn = std::move(turn), reply = std::move(reply), secrets = *m_secrets,
         episode = m_episode]() mutable {
            secrets.scrub(reply.value);
            secrets.scrub(reply.raw);
            turn.milliseconds = reply.milliseconds;
            turn.rubric = std::move(reply.rubric);
            if (!reply.drawing.is_null()) {
                secrets.scrub(reply.drawing);
                turn.drawing = share(std::move(reply.drawing));
            }
            if (reply.toolBug)
                turn.toolBug = secrets.scrubbed(*reply.toolBug);
            turn.result = share(std::move(reply.value));
            if (episode)
                episode->append(turn, reply.raw);
            return turn;
        },
        [self = shared_from_this(), done = std::move(done)](Turn kept) {
            self->readState(std::move(kept), done);
        });
}

void Recorder::readState(Turn turn, Callback<Turn> done)
{
    if (!m_readsStates)
        return done(std::move(turn));
    const Request request{Request::Kind::State, Json::object(), m_secrets->reveal(turn.query)};
    m_client.send(request, [self = shared_from_this(), turn = std::move(turn),
                            done = std::move(done)](Result<Reply> reply) {
        // The turn has happened, so it counts even if the state cannot be read.
        Json state = reply ? std::move(reply->value) : Json();
        const bool heavy = isHeavy(state);
        compute(
            &self->m_client, heavy,
            [turn = turn, state = std::move(state), secrets = *self->m_secrets,
             episode = self->m_episode]() mutable {
                secrets.scrub(state);
                turn.state = share(std::move(state));
                if (episode)
                    episode->appendState(turn.state);
                return turn;
            },
            done);
    });
}

} // namespace es
