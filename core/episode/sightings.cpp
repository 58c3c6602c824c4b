#include "sightings.h"

#include "library.h"

#include "core/base/text.h"

namespace es {
namespace {

qint64 bytesOfSighting(const Sighting &sighting)
{
    constexpr qint64 overhead = 512;
    return overhead + std::ssize(sighting.result) + std::ssize(sighting.state);
}

} // namespace

SightingWriter::SightingWriter(EpisodeHeader identity, std::function<void(Episode &, qint64)> begun)
    : m_identity(std::move(identity)), m_begun(std::move(begun))
{
    m_secrets.learnFields(m_identity.description.schemas);
}

Turn SightingWriter::write(const Sighting &sighting)
{
    if (std::exchange(m_number, sighting.episode) != sighting.episode || !m_episode) {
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
    Turn turn{sighting.step, m_secrets.conceal(sighting.input)};
    turn.result = read(sighting.result);
    turn.state = read(sighting.state);
    const bool follows = std::exchange(m_lastStep, sighting.step) == sighting.step - 1;
    m_episode->append(turn, {}, follows ? noNumber : sighting.total);
    m_episode->appendState(turn.state);
    return turn;
}

SessionRecording::SessionRecording(EpisodeHeader identity, const QString &folder, const QString &label)
    : m_writer(std::move(identity), [this, folder, label](Episode &episode, qint64 number) {
          episode.saveWithNextTurn(
              EpisodeLibrary::newPath(folder, episode.header(), compose("%1 episode %2", label, number)));
          ++m_episodeCount;
      })
{
}

SessionRecording::~SessionRecording()
{
    flush();
}

bool SessionRecording::add(Sighting sighting)
{
    const std::scoped_lock lock(m_mutex);
    if (m_hasEnded)
        return false;
    if (m_firstEpisode < 0)
        m_firstEpisode = sighting.episode;
    if (sighting.episode - m_firstEpisode >= mostEpisodes)
        m_ending = Error{ErrorCode::Cancelled,
                         compose("The recording ended at its limit of %1 episodes.", mostEpisodes)};
    else if (m_waitingBytes > backlogBytes)
        m_ending = Error{ErrorCode::Io,
                         compose("The recording ended, because more than %1 of steps waited for the disk.",
                                 byteLimit(backlogBytes))};
    m_hasEnded = m_ending.has_value();
    if (!m_hasEnded) {
        m_waitingBytes += bytesOfSighting(sighting);
        m_waiting.push_back(std::move(sighting));
    }
    return !m_hasEnded;
}

void SessionRecording::flush()
{
    const std::scoped_lock writing(m_writing);
    std::unique_lock lock(m_mutex);
    while (!m_waiting.empty()) {
        const Sighting sighting = std::move(m_waiting.front());
        m_waiting.pop_front();
        m_waitingBytes -= bytesOfSighting(sighting);
        lock.unlock();
        m_writer.write(sighting);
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
