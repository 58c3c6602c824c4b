#include "playsession.h"

#include <QRandomGenerator>

namespace es {
namespace {

Json withSeed(Json arguments, std::optional<std::uint64_t> seed)
{
    // Few digits, so that a person can read a seed out and type it in.
    constexpr quint32 seeds = 100'000;
    arguments["seed"] = seed.value_or(QRandomGenerator::global()->bounded(seeds));
    return arguments;
}

/// A schema that cannot be compiled gives no form, and the raw JSON box remains.
SchemaDocument compiledOrOpen(const Json &schema)
{
    return SchemaDocument::compile(schema).value_or(SchemaDocument());
}

} // namespace

PlaySession::PlaySession(QObject *parent) : QObject(parent)
{
    m_patience.setSingleShot(true);
    m_patience.setInterval(std::chrono::milliseconds(300));
    m_patience.callOnTimeout(this, [this] {
        if (isBusy())
            emit statusChanged();
    });
}

void PlaySession::attach(Owned<EnvClient> client, Start start)
{
    m_waiting.clear();
    if (start == Start::SameEpisode)
        m_waiting.assign(m_playedByHand.begin(), m_playedByHand.end());
    if (m_waiting.empty())
        m_waiting.push_back({TurnKind::Reset, withSeed(Json::object(), std::nullopt)});

    m_client = std::move(client);
    m_status = Status::Connecting;
    m_problem.reset();
    connect(m_client.get(), &EnvClient::lost, this, &PlaySession::lose);
    m_client->open(std::bind_front(&PlaySession::onOpened, this));
    emit statusChanged();
}

void PlaySession::detach()
{
    m_client.reset();
    m_status = Status::Detached;
    m_problem.reset();
    m_waiting.clear();
    m_description = {};
    m_actionSchema = m_resetSchema = {};
    m_tools.clear();
    m_playedByHand.clear();
    m_episode = {};
    m_path.clear();
    emit episodeReplaced();
    showTurn(-1);
    emit described();
    emit statusChanged();
}

void PlaySession::hangUp()
{
    if (m_client)
        lose({ErrorCode::Cancelled, "Disconnected.", "The session is free for another client."});
}

void PlaySession::reset(std::optional<std::uint64_t> seed, Json arguments)
{
    enqueue({TurnKind::Reset, withSeed(std::move(arguments), seed)});
}

void PlaySession::step(Json action)
{
    enqueue({TurnKind::Step, std::move(action)});
}

std::optional<Error> PlaySession::problemOf(TurnKind kind) const
{
    return m_status == Status::Live && m_refusedKind == kind ? m_problem : std::nullopt;
}

std::optional<std::uint64_t> PlaySession::seed() const
{
    if (m_episode.isEmpty())
        return std::nullopt;
    return member(m_episode.turn(0).input, "seed").get<std::uint64_t>();
}

void PlaySession::setCursor(int turn)
{
    if (turn != m_cursor && turn >= 0 && turn < m_episode.turnCount())
        showTurn(turn);
}

void PlaySession::onOpened(const Result<Description> &description)
{
    if (!description)
        return lose(description.error());
    m_description = *description;
    if (!m_description.usesTools())
        return goLive({});
    // Before the reset, because a Python server may count this as a step.
    m_client->step({{"type", "list_tools"}}, [this](const Result<Json> &listed) {
        if (listed || listed.error().code == ErrorCode::Refused)
            goLive(member(member(listed.value_or(nullptr), "observation"), "tools"));
    });
}

void PlaySession::goLive(const Json &toolList)
{
    m_actionSchema = compiledOrOpen(member(m_description.schemas, "action"));
    m_resetSchema = compiledOrOpen(member(m_description.schemas, "reset"));
    m_tools.clear();
    for (const Json &tool : toolList) {
        m_tools.push_back({textOf(member(tool, "name")), textOf(member(tool, "description")),
                           compiledOrOpen(member(tool, "input_schema"))});
    }
    m_status = Status::Live;
    emit described();
    sendNext();
}

void PlaySession::enqueue(Input input)
{
    if (m_status != Status::Live)
        return;
    m_problem.reset();
    m_waiting.push_back(std::move(input));
    if (m_waiting.size() == 1)
        sendNext();
}

void PlaySession::sendNext()
{
    while (!m_waiting.empty() && m_waiting.front().kind == TurnKind::Step && !canStep())
        m_waiting.pop_front();
    m_patience.start();
    if (!m_waiting.empty())
        playTurn(*m_client, m_waiting.front().kind, m_waiting.front().value,
                 std::bind_front(&PlaySession::onPlayed, this));
    emit statusChanged();
}

void PlaySession::onPlayed(Result<PlayedTurn> played)
{
    if (!played) {
        if (played.error().code != ErrorCode::Refused)
            return lose(played.error());
        m_refusedKind = m_waiting.front().kind;
        // What was queued behind it assumed that it would work.
        m_waiting.clear();
        m_problem = played.error();
        emit statusChanged();
        return;
    }

    m_problem.reset();
    if (m_waiting.front().kind == TurnKind::Reset) {
        m_episode = {};
        m_path.clear();
        emit episodeReplaced();
    }
    if (const auto position = agentPosition(played->state);
        position && std::ssize(m_path) == m_episode.turnCount())
        m_path.push_back(*position);
    if (const Input &input = m_waiting.front(); input.byHand) {
        m_playedByHand.erase(m_playedByHand.begin() + m_episode.turnCount(), m_playedByHand.end());
        m_playedByHand.push_back({input.kind, input.value, false});
    }
    m_episode.append(std::move(played->turn), std::move(played->state));
    emit turnAppended();
    showTurn(m_episode.stepCount());
    m_waiting.pop_front();
    sendNext();
}

void PlaySession::lose(const Error &error)
{
    m_client.reset();
    m_status = Status::Lost;
    m_problem = error;
    m_waiting.clear();
    emit statusChanged();
}

void PlaySession::showTurn(int turn)
{
    const auto stateAt = [this](int index) {
        return index < 0 ? std::make_shared<const Json>() : m_episode.stateAt(index);
    };
    m_cursor = turn;
    m_shownState = stateAt(turn);
    m_previousState = stateAt(turn - 1);
    emit cursorMoved();
}

} // namespace es
