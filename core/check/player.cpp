#include "player.h"

#include <QThread>

namespace es {

Player::Player(const EnvUnderTest &env, Setup setup)
    : m_env(env), m_setup(std::move(setup)), m_failures(env, m_setup.hasTracebacks)
{
}

void Player::launch(Copy copy)
{
    m_copies[copy] = {};
    m_env.tell([copy, variables = m_setup.variables[copy]](EnvUnderTestHost &host) {
        host.launch(copy, variables);
    });
}

EnvUnderTestHost::Started Player::awaitStart(Copy copy)
{
    const auto started = m_env.ask<EnvUnderTestHost::Started>(&EnvUnderTestHost::awaitStart, copy);
    return started ? *started : EnvUnderTestHost::Started{.failure = Problem{started.error()}};
}

void Player::allowEpisodes(qint64 more)
{
    m_episodesLeft = std::max<qint64>(0, m_episodesLeft.value_or(0)) + more;
}

Run Player::play(const Script &script, Copy copy)
{
    return PlayedSession(*this, copy).play(script);
}

std::vector<Run> Player::resetTogether(const std::vector<int> &sessions, const Json &reset)
{
    const Request request{Request::Kind::Reset, m_setup.secrets.reveal(reset),
                          m_setup.secrets.reveal(m_setup.query)};
    const auto sendAll = [sessions, request, timeout = m_setup.stepTime * std::ssize(sessions)](
                             EnvUnderTestHost &host, const Callback<std::vector<Json>> &done) {
        const auto results = std::make_shared<std::vector<Json>>();
        for (const int session : sessions) {
            host.send(
                session, request, timeout,
                [results, done, count = sessions.size()](const Result<EnvUnderTestHost::Answered> &answered) {
                    results->push_back(answered && answered->reply ? answered->reply->value : Json());
                    if (results->size() == count)
                        done(*results);
                });
        }
    };
    std::vector<Run> runs;
    for (Json &result : m_env.ask<std::vector<Json>>(sendAll).value_or(std::vector<Json>())) {
        m_setup.secrets.scrub(result);
        if (!result.is_null())
            runs.push_back({{reset}, {{0, reset, m_setup.query, 0, share(std::move(result))}}});
    }
    return runs;
}

Result<> PlayedSession::open()
{
    if (m_id != 0)
        return {};
    if (m_player.m_copies[m_copy].isBroken || m_player.awaitStart(m_copy).failure) {
        ++m_player.m_restarts;
        m_player.launch(m_copy);
    }
    if (const std::optional<Problem> failure = m_player.awaitStart(m_copy).failure)
        return Failure(failure->error);
    ES_ASSIGN_OR_RETURN(const auto opened, m_player.env().ask<EnvUnderTestHost::Opened>(
                                               &EnvUnderTestHost::open, m_copy, m_player.m_path));
    m_id = opened.session;
    m_player.m_description = opened.description;
    return {};
}

void PlayedSession::close()
{
    if (const int id = std::exchange(m_id, 0); id != 0)
        m_player.env().tell([id](EnvUnderTestHost &host) { host.close(id); });
}

tl::expected<Turn, StepFailure> PlayedSession::take(const Request &request, qint64 step)
{
    constexpr int slowerAtFirst = 3;
    const Player::Setup &setup = m_player.m_setup;
    Player::CopyState &copy = m_player.m_copies[m_copy];
    Turn turn{step, request.data, setup.query};
    const Result<> opened = open();
    const auto timeout = setup.stepTime * (step == 0 && copy.turnsTaken == 0 ? slowerAtFirst : 1);
    Result<EnvUnderTestHost::Answered> answered = opened.and_then([&] {
        const Request sent{request.kind, setup.secrets.reveal(request.data),
                           setup.secrets.reveal(setup.query)};
        return m_player.env().ask<EnvUnderTestHost::Answered>(&EnvUnderTestHost::send, m_id, sent, timeout);
    });
    if (!answered)
        return tl::unexpected(StepFailure{StepFailure::Kind::Obstacle, {answered.error()}, turn});
    ++copy.turnsTaken;
    m_player.m_bytes += answered->last.size;

    std::optional<StepFailure> failure =
        m_player.m_failures.read(m_copy, m_player.m_description, request, *answered);
    if (Result<Reply> &reply = answered->reply) {
        setup.secrets.scrub(reply->value);
        turn.milliseconds = reply->milliseconds;
        turn.rubric = std::move(reply->rubric);
        if (reply->toolBug)
            turn.toolBug = setup.secrets.scrubbed(*reply->toolBug);
        turn.result = std::make_shared<const Json>(std::move(reply->value));
    } else if (reply.error().code != ErrorCode::Refused) {
        close();
    }
    if (!failure)
        return turn;
    copy.isBroken = copy.isBroken || failure->kind == StepFailure::Kind::Hang;
    failure->turn = turn;
    return tl::unexpected(*failure);
}

tl::expected<Turn, StepFailure> PlayedSession::takeWithState(const Request &request, qint64 step)
{
    tl::expected<Turn, StepFailure> turn = take(request, step);
    const Description &description = m_player.m_description;
    if (!turn || !m_readsStates || m_player.m_stateProblem
        || (description.isPlain() && !hasMember(description.routes, "state")))
        return turn;
    if (const auto state = take({Request::Kind::State}, step))
        turn->state = state->result;
    else if (state.error().isFault())
        m_player.m_stateProblem = state.error().problem;
    return turn;
}

Run PlayedSession::begin(const Json &reset)
{
    constexpr unsigned long napMilliseconds = 20;
    if (m_player.m_episodesLeft && --*m_player.m_episodesLeft < 0) {
        const Error error{ErrorCode::Refused, "No more episodes were agreed to."};
        return {{reset}, {}, StepFailure{StepFailure::Kind::Obstacle, {error}}};
    }
    // A server frees a closed session a moment later.
    const QDeadlineTimer deadline(std::chrono::milliseconds(m_isExtra ? 500 : 5000));
    tl::expected<Turn, StepFailure> turn = takeWithState({Request::Kind::Reset, reset}, 0);
    while (!turn && turn.error().kind == StepFailure::Kind::Full && !deadline.hasExpired()) {
        QThread::msleep(napMilliseconds);
        turn = takeWithState({Request::Kind::Reset, reset}, 0);
    }
    if (!turn && turn.error().isOutOfReach() && !m_isExtra && !m_player.m_loss)
        m_player.m_setup.lost(m_player.m_loss.emplace(turn.error().problem.error));
    return turn ? Run{{reset}, {*turn}} : Run{{reset}, {}, turn.error()};
}

bool PlayedSession::advance(Run &run, const Json &action)
{
    if (run.failure)
        return false;
    if (m_id == 0) {
        run.failure = {StepFailure::Kind::Obstacle, {{ErrorCode::Disconnected, "The session was lost."}}};
        return false;
    }
    run.script.actions.push_back(action);
    const tl::expected<Turn, StepFailure> turn =
        takeWithState({Request::Kind::Step, action}, std::ssize(run.turns));
    if (turn)
        run.turns.push_back(*turn);
    else if (turn.error().kind != StepFailure::Kind::Refusal)
        run.failure = turn.error();
    return !run.failure;
}

Run PlayedSession::play(const Script &script)
{
    Run run = begin(script.reset);
    for (const Json &action : script.actions) {
        if (run.hasEnded() || !advance(run, action))
            break;
    }
    return run;
}

} // namespace es
