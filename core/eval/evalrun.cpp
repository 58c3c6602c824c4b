#include "evalrun.h"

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
