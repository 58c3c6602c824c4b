#include "evalrun.h"

#include "runtasks.h"

#include "core/base/text.h"

#include <QFileInfo>
#include <QLockFile>

namespace es {

EvalRun::EvalRun(QString folder, RunHeader header)
    : m_folder(std::move(folder)),
      m_header(std::move(header)),
      m_scene(gridScene(m_header.scene)),
      m_visits(m_scene ? m_scene->cells.size() : 0)
{
    setHeader(m_header);
}

void EvalRun::setHeader(RunHeader header)
{
    m_header = std::move(header);
    for (qint64 episode = 0; const TaskRef *task = settings().listedTaskOf(episode);
         episode += settings().rollouts)
        m_firstEpisodes.insert(task->id, episode);
}

qint64 EvalRun::firstEpisodeOf(const QString &id) const
{
    if (settings().tasks)
        return m_firstEpisodes.value(id, -1);
    bool isSeed = false;
    const std::uint64_t task = id.toULongLong(&isSeed) - settings().seed;
    return isSeed && std::cmp_less(task, settings().taskCount())
               ? static_cast<qint64>(task) * settings().rollouts
               : -1;
}

qint64 EvalRun::firstEpisodeLike(const EvalRun &other, qint64 episode) const
{
    const TaskRef *theirs = other.settings().listedTaskOf(episode);
    const qint64 first = firstEpisodeOf(theirs ? theirs->id : toQString(other.settings().seedOf(episode)));
    const TaskRef *ours = first < 0 ? nullptr : settings().listedTaskOf(first);
    if (ours && theirs)
        return ours->isSameAs(*theirs) ? first : -1;
    return (ours ? ours->split : seedSplit) == (theirs ? theirs->split : seedSplit) ? first : -1;
}

bool EvalRun::isBeingPlayed(const QString &folder)
{
    QLockFile lock(lockPath(folder));
    lock.setStaleLockTime(0);
    // Trying a lock takes it for a moment, so only where there is one.
    return QFileInfo::exists(lockPath(folder)) && !lock.tryLock(0)
           && lock.error() == QLockFile::LockFailedError;
}

Result<SharedRun> EvalRun::open(const QString &folder)
{
    ES_ASSIGN_OR_RETURN(RunHeader header, RunHeader::read(folder));
    if (header.settings.hasTasks()) {
        ES_ASSIGN_OR_RETURN(TaskRefs tasks, readRunTasks(folder, header.settings.taskCount()));
        header.settings.setTasks(std::move(tasks));
    }
    auto run = std::make_shared<EvalRun>(folder, std::move(header));
    if (!QFileInfo::exists(outcomesPath(folder)))
        return run;
    Journal lines;
    ES_RETURN_IF_FAILED(lines.open(outcomesPath(folder)));
    OutcomeScanner scanner;
    lines.forEachLine([&](std::string_view line, Journal::Span span, qint64 /*number*/) {
        if (std::optional<Outcome> outcome = scanner.scan(line)) {
            outcome->line = span;
            run->add(std::move(*outcome));
        } else {
            ++run->m_damagedLines;
        }
        return true;
    });
    return run;
}

QString EvalRun::episodePath(const QString &folder, qint64 episode)
{
    return compose("%1/episodes/%2.jsonl", folder, toQString(episode).rightJustified(6, '0'));
}

void EvalRun::add(Outcome outcome)
{
    m_tokens += outcome.tokens;
    if (outcome.end == Outcome::End::Abandoned)
        return;
    if (!std::isnan(outcome.finalReward) && !std::exchange(m_expectsRewards, true)) {
        for (Outcome &earlier : m_outcomes)
            earlier.isUnscored = earlier.gap != Outcome::Gap::None;
    }
    outcome.isUnscored = outcome.gap == Outcome::Gap::NotANumber
                         || (outcome.gap == Outcome::Gap::NullAtEnd && m_expectsRewards);
    constexpr std::size_t mostParts = 64;
    for (const auto &part : outcome.parts) {
        if (m_partPaths.size() < mostParts && std::ranges::count(m_partPaths, part.first) == 0)
            m_partPaths.push_back(part.first);
    }
    if (outcome.episode >= std::ssize(m_places))
        m_places.resize(outcome.episode + 1, -1);
    int &place = m_places[outcome.episode];
    const std::vector<int> visits = std::exchange(outcome.visits, {});
    const bool wasCounted = place >= 0 && m_outcomes[place].isFinished();
    for (std::size_t at = 0; at + 1 < visits.size() && !wasCounted; at += 2) {
        if (visits[at] >= 0 && visits[at] < std::ssize(m_visits))
            m_visits[visits[at]] += visits[at + 1];
    }
    if (place >= 0) {
        m_outcomes[place] = std::move(outcome);
    } else {
        place = static_cast<int>(m_outcomes.size());
        m_outcomes.push_back(std::move(outcome));
    }
}

const Outcome *EvalRun::find(qint64 episode) const
{
    const bool isThere = episode >= 0 && episode < std::ssize(m_places) && m_places[episode] >= 0;
    return isThere ? &m_outcomes[m_places[episode]] : nullptr;
}

void EvalRun::forEachOutcome(const std::function<void(const Outcome &)> &visit) const
{
    for (const int place : m_places) {
        if (place >= 0)
            visit(m_outcomes[place]);
    }
}

bool EvalRun::isComplete() const
{
    return std::ssize(m_outcomes) >= settings().episodes
           && std::ranges::none_of(m_outcomes, &Outcome::isTransient);
}

} // namespace es
