#include "snapshotwriter.h"

#include "library.h"

#include "core/base/text.h"

namespace es {
namespace {

qint64 bytesOfSnapshot(const SessionSnapshot &snapshot)
{
    constexpr qint64 overhead = 512;
    return overhead + std::ssize(snapshot.result) + std::ssize(snapshot.state);
}

} // namespace

SnapshotWriter::SnapshotWriter(EpisodeHeader identity, Secrets secrets,
                               std::function<void(Episode &, qint64)> begun)
    : m_identity(std::move(identity)), m_begun(std::move(begun)), m_secrets(std::move(secrets))
{
    m_secrets.learnFields(m_identity.description.schemas);
}

Turn SnapshotWriter::write(const SessionSnapshot &snapshot)
{
    if (std::exchange(m_number, snapshot.episode) != snapshot.episode || !m_episode) {
        m_identity.started = QDateTime::currentDateTime();
        m_episode = std::make_shared<Episode>(m_identity);
        m_lastStep = -1;
        if (m_begun)
            m_begun(*m_episode, m_number);
    }
    const auto read = [this](std::string_view text) {
        Json value = parseJson(text).value_or(nullptr);
        m_secrets.scrub(value);
        return share(std::move(value));
    };
    Turn turn{snapshot.step, m_secrets.conceal(snapshot.input)};
    turn.result = read(snapshot.result);
    turn.state = read(snapshot.state);
    turn.rubric = snapshot.rubric;
    const bool follows = std::exchange(m_lastStep, snapshot.step) == snapshot.step - 1;
    m_episode->append(turn, {}, follows ? noNumber : snapshot.total);
    m_episode->appendState(turn.state);
    return turn;
}

bool RecordingBudget::takeEpisode()
{
    return !m_isClosed && ++m_episodes <= mostEpisodes;
}

void RecordingBudget::reopen()
{
    m_episodes = 0;
    m_isClosed = false;
}

SessionRecording::SessionRecording(EpisodeHeader identity, Secrets secrets, const QString &folder,
                                   const QString &label, std::shared_ptr<RecordingBudget> budget)
    : m_budget(std::move(budget)),
      m_writer(std::move(identity), std::move(secrets),
               [this, folder, label](Episode &episode, qint64 number) {
                   episode.saveWithNextTurn(EpisodeLibrary::newPath(folder, episode.header(),
                                                                    compose("%1 episode %2", label, number)));
                   ++m_episodeCount;
               })
{
}

SessionRecording::~SessionRecording()
{
    flush();
}

bool SessionRecording::add(SessionSnapshot snapshot)
{
    const std::scoped_lock lock(m_mutex);
    m_hasEnded = m_hasEnded || (m_isLastEpisode && snapshot.episode != m_episode);
    if (m_hasEnded)
        return false;
    if (m_budget->waitingBytes > RecordingBudget::backlogBytes)
        m_ending = Error{ErrorCode::Io,
                         compose("The recording ended, because more than %1 of steps waited for the disk.",
                                 byteLimit(RecordingBudget::backlogBytes))};
    else if (std::exchange(m_episode, snapshot.episode) != snapshot.episode && !m_budget->takeEpisode())
        m_ending = Error{ErrorCode::Cancelled, compose("The recording ended at its limit of %1 episodes.",
                                                       RecordingBudget::mostEpisodes)};
    m_hasEnded = m_ending.has_value();
    if (!m_hasEnded) {
        m_budget->waitingBytes += bytesOfSnapshot(snapshot);
        m_waiting.push_back(std::move(snapshot));
    }
    return !m_hasEnded;
}

void SessionRecording::flush()
{
    const std::scoped_lock writing(m_writing);
    std::unique_lock lock(m_mutex);
    while (!m_waiting.empty()) {
        const SessionSnapshot snapshot = std::move(m_waiting.front());
        m_waiting.pop_front();
        m_budget->waitingBytes -= bytesOfSnapshot(snapshot);
        lock.unlock();
        m_writer.write(snapshot);
        if (const std::optional<Error> problem = m_writer.episode()->savingProblem())
            stop(problem);
        lock.lock();
    }
}

void SessionRecording::stop(std::optional<Error> reason)
{
    const std::scoped_lock lock(m_mutex);
    if (!std::exchange(m_hasEnded, true))
        m_ending = std::move(reason);
}

bool SessionRecording::hasEnded() const
{
    const std::scoped_lock lock(m_mutex);
    return m_hasEnded;
}

std::optional<Error> SessionRecording::ending() const
{
    const std::scoped_lock lock(m_mutex);
    return m_ending;
}

} // namespace es
