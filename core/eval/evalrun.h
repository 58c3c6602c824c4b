#pragma once

#include "outcome.h"
#include "runheader.h"

#include "core/shapes/gridscene.h"

#include <deque>

namespace es {

/// A run as far as it has come. Memory holds an Outcome for each episode, and the turns stay in its folder.
class EvalRun
{
public:
    EvalRun(QString folder, RunHeader header);

    /// Lines that cannot be read are counted, and their episodes are missing.
    static Result<std::shared_ptr<EvalRun>> open(const QString &folder);

    static QString outcomesPath(const QString &folder) { return folder + "/episodes.jsonl"; }
    static QString episodePath(const QString &folder, qint64 episode);
    static QString lockPath(const QString &folder) { return folder + "/.lock"; }
    /// By this process or another.
    static bool isBeingPlayed(const QString &folder);

    /// Takes the place of an earlier one for the same episode.
    void add(Outcome outcome);

    const QString &folder() const { return m_folder; }
    const RunHeader &header() const { return m_header; }
    RunHeader &header() { return m_header; }
    const RunSettings &settings() const { return m_header.settings; }

    /// In the order in which they ended, without their visits.
    const std::deque<Outcome> &outcomes() const { return m_outcomes; }
    const Outcome *find(qint64 episode) const;
    const Outcome *findBySeed(std::uint64_t seed) const
    {
        return find(static_cast<qint64>(seed - settings().seed));
    }
    /// In the order of their seeds, so that sums do not depend on which ended first.
    void forEachOutcome(const std::function<void(const Outcome &)> &visit) const;

    /// False for tools that have not given a reward yet. A final reward of null is no fault of theirs.
    bool expectsRewards() const { return m_expectsRewards; }
    /// No episode is missing, or is worth playing again.
    bool isComplete() const;
    /// Also those of episodes that were abandoned or played again.
    const Tokens &tokens() const { return m_tokens; }
    qint64 damagedLines() const { return m_damagedLines; }

    const std::optional<GridScene> &scene() const { return m_scene; }
    /// By cell of the scene, over the episodes that were finished.
    const std::vector<qint64> &visits() const { return m_visits; }

private:
    QString m_folder;
    RunHeader m_header;
    std::deque<Outcome> m_outcomes;
    /// By episode: its place in m_outcomes, or -1.
    std::vector<int> m_places;
    Tokens m_tokens;
    bool m_expectsRewards = !m_header.environment.description.usesTools();
    qint64 m_damagedLines = 0;
    std::optional<GridScene> m_scene;
    std::vector<qint64> m_visits;
};

using SharedRun = std::shared_ptr<EvalRun>;

} // namespace es
