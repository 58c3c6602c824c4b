#include "sessionwatch.h"

#include "core/base/text.h"

namespace es {
namespace {

constexpr std::chrono::milliseconds frameTime(33);

QString sessionName(const std::string &id)
{
    constexpr qsizetype uuidLength = 36;
    const QString name = toQString(id);
    return name.size() == uuidLength ? name.left(8) : shortened(name, 24);
}

WatchableSession::Observer observerInto(const std::shared_ptr<SessionRecording> &recording)
{
    return [weak = std::weak_ptr(recording)](SessionSnapshot snapshot) {
        const std::shared_ptr<SessionRecording> alive = weak.lock();
        return alive && alive->add(std::move(snapshot));
    };
}

} // namespace

SessionWatch::SessionWatch(Timeline &timeline, QString episodeFolder)
    : m_timeline(timeline), m_episodeFolder(std::move(episodeFolder))
{
    m_nextSave.setInterval(frameTime);
    connect(&timeline, &Timeline::episodeReplaced, this, [this] {
        if (m_timeline.source() != Timeline::Source::Watched && std::exchange(m_watched, nullptr))
            emit changed();
    });
}

SessionWatch::~SessionWatch()
{
    endRecordings();
}

void SessionWatch::setServer(const Server *server, EpisodeHeader identity, Secrets secrets)
{
    m_identity = std::move(identity);
    m_secrets = std::move(secrets);
    if (server == m_server)
        return recordNewSessions();
    setRecordingAll(false);
    endRecordings();
    m_watched.reset();
    m_server = server;
    if (server)
        connect(server, &Server::sessionCountChanged, this, &SessionWatch::changed);
    emit changed();
}

std::vector<SessionWatch::Row> SessionWatch::rows() const
{
    std::vector<Row> rows;
    for (const SharedSession &session : m_server ? m_server->sessions() : std::vector<SharedSession>()) {
        const SessionProgress &progress = session->progress();
        Row &row =
            rows.emplace_back(Row{session->id(), sessionName(session->id()), progress.episodes, progress.step,
                                  progress.total, m_watched && m_watched->session->id() == session->id()});
        if (const auto outcome = m_outcomes.find(row.id); outcome != m_outcomes.end())
            row.outcome = outcome->second;
        if (const auto found = m_recordings.find(row.id); found != m_recordings.end()) {
            const auto &[writer, isOfAll] = found->second;
            row.recorded = writer->episodeCount();
            row.isRecordedWithAll = isOfAll;
            row.isEnding = writer->isLastEpisode() || (isOfAll && !m_isRecordingAll);
        }
    }
    std::ranges::sort(rows, {}, &Row::id);
    return rows;
}

SharedSession SessionWatch::find(const std::string &id) const
{
    return m_server ? m_server->session(id) : nullptr;
}

void SessionWatch::watch(const std::string &id)
{
    const SharedSession session = find(id);
    if (!session)
        return;
    m_watched = std::make_shared<Watched>(Watched{session, {m_identity, m_secrets, {}}});
    m_timeline.show(std::make_shared<Episode>(m_identity), Timeline::Source::Watched);
    look();
    emit changed();
}

QString SessionWatch::watchedName() const
{
    return m_watched ? sessionName(m_watched->session->id()) : QString();
}

void SessionWatch::look()
{
    if (!m_watched || !m_server)
        return;
    // Looking back at an episode holds the picture, which the next episode would otherwise replace.
    const bool looksBack = m_timeline.cursor() < m_timeline.turnCount() - 1;
    if (looksBack || m_watched->session->progress().turns == m_watched->seenTurns)
        return m_nextLook.start(frameTime);
    m_nextLook.stop();
    m_watched->session->look(
        [this, watched = m_watched, address = m_mailbox.address()](WatchableSession::Look seen) {
            address.post([this, watched, seen = std::move(seen)] {
                watched->seenTurns = seen.turns;
                if (watched == m_watched && seen.snapshot)
                    showSnapshot(watched, *seen.snapshot, seen.cost);
                else if (watched == m_watched)
                    m_nextLook.start(frameTime);
            });
        });
}

void SessionWatch::showSnapshot(const std::shared_ptr<Watched> &watched, SessionSnapshot snapshot,
                                std::chrono::nanoseconds cost)
{
    constexpr qint64 mostKept = 64 * limits::mebibyte;
    // A large state takes the session a while to write, so it is asked for at most 2% of the time.
    constexpr int restFactor = 50;
    if (m_timeline.episode()->bytes() > mostKept)
        watched->writer.cut();
    const bool heavy = std::ssize(snapshot.result) + std::ssize(snapshot.state) > heavyBytes;
    compute(
        this, heavy, [watched, snapshot = std::move(snapshot)] { return watched->writer.write(snapshot); },
        [this, watched,
         rest = std::chrono::ceil<std::chrono::milliseconds>(restFactor * cost)](const Turn &turn) {
            if (watched != m_watched)
                return;
            if (watched->writer.episode() == m_timeline.episode())
                m_timeline.extend(turn);
            else
                m_timeline.show(watched->writer.episode(), Timeline::Source::Watched, turn);
            m_nextLook.start(std::max(frameTime, rest));
        });
}

void SessionWatch::setRecording(const std::string &id, bool records)
{
    if (const auto running = m_recordings.find(id); running != m_recordings.end() && !records)
        running->second.writer->setLastEpisode(true);
    if (records)
        record(id, false);
    emit changed();
}

void SessionWatch::setRecordingAll(bool records)
{
    if (records == m_isRecordingAll || (records && !m_server))
        return;
    m_isRecordingAll = records;
    if (records) {
        m_budgetOfAll->reopen();
        recordNewSessions();
        for (const SharedSession &session : m_server->sessions())
            record(session->id(), true);
    } else {
        const QString ending = m_budgetOfAll->isSpent() ? "has reached its limit" : "has ended";
        m_budgetOfAll->close();
        emit recordingEnded(compose("The recording of all sessions %1. It saved %2.", ending,
                                    counted(m_budgetOfAll->episodes(), "episode")));
    }
    emit changed();
}

std::optional<qint64> SessionWatch::recordedOfAll() const
{
    return m_isRecordingAll ? std::optional(m_budgetOfAll->episodes()) : std::nullopt;
}

SessionWatch::MakeRecording SessionWatch::recordingMaker(bool isOfAll) const
{
    return [identity = m_identity, secrets = m_secrets, folder = m_episodeFolder, isOfAll,
            budget = isOfAll ? m_budgetOfAll : std::make_shared<RecordingBudget>()](const std::string &id) {
        return Recording{
            std::make_shared<SessionRecording>(identity, secrets, folder, sessionName(id), budget), isOfAll};
    };
}

void SessionWatch::record(const std::string &id, bool isOfAll)
{
    if (!find(id))
        return;
    // A session that has just opened may have a recording already, which is then ahead in the mailbox.
    m_mailbox.address().post([this, id, isOfAll] {
        const SharedSession session = find(id);
        if (!session)
            return;
        if (const auto running = m_recordings.find(id); running != m_recordings.end()) {
            running->second.writer->setLastEpisode(false);
            if (!running->second.writer->hasEnded())
                return emit changed();
        }
        const Recording recording = recordingMaker(isOfAll)(id);
        session->observe(observerInto(recording.writer));
        addRecording(id, recording);
    });
}

void SessionWatch::recordNewSessions()
{
    if (!m_isRecordingAll || !m_server)
        return;
    m_server->observeNewSessions(
        [this, address = m_mailbox.address(), make = recordingMaker(true),
         budget = m_budgetOfAll](const std::string &id) -> WatchableSession::Observer {
            if (budget->isSpent())
                return nullptr;
            const Recording recording = make(id);
            address.post([this, id, recording] { addRecording(id, recording); });
            return observerInto(recording.writer);
        });
}

void SessionWatch::addRecording(const std::string &id, const Recording &recording)
{
    if (m_recordings.empty())
        m_nextSave.start();
    m_recordings.insert_or_assign(id, recording);
    emit changed();
}

void SessionWatch::saveRecordings()
{
    std::map<std::string, Recording> ended;
    for (const auto &[id, recording] : m_recordings) {
        if (!find(id))
            recording.writer->stop();
        if (recording.writer->hasEnded())
            ended.emplace(id, recording);
    }
    const auto flushAll = [recordings = m_recordings] {
        for (const auto &[id, recording] : recordings)
            recording.writer->flush();
    };
    runInBackground(this, flushAll, [this, ended] {
        if (m_budgetOfAll->isSpent())
            setRecordingAll(false);
        for (const auto &[id, recording] : ended)
            noteEnd(id, recording);
        if (!m_recordings.empty())
            m_nextSave.start();
        if (!ended.empty())
            emit changed();
    });
}

void SessionWatch::noteEnd(const std::string &id, const Recording &recording)
{
    // A client may have opened another session under the same id since.
    if (const auto current = m_recordings.find(id);
        current != m_recordings.end() && current->second.writer == recording.writer)
        m_recordings.erase(current);
    const std::optional<Error> ending = recording.writer->ending();
    if (recording.isOfAll && (!ending || ending->code == ErrorCode::Cancelled))
        return;
    m_outcomes[id] = compose("%1 It saved %2.", ending ? ending->summary() : "The recording has ended.",
                             counted(recording.writer->episodeCount(), "episode"));
    emit recordingEnded(m_outcomes[id]);
}

void SessionWatch::endRecordings()
{
    std::exchange(m_budgetOfAll, std::make_shared<RecordingBudget>())->close();
    for (const auto &[id, recording] : std::exchange(m_recordings, {})) {
        recording.writer->stop();
        recording.writer->flush();
    }
}

} // namespace es
