#pragma once

#include "outcome.h"
#include "runheader.h"

#include "core/shapes/gridscene.h"

#include <deque>

namespace es {

/// A run, finished or in progress. Memory holds an Outcome for each episode, and the turns stay on disk.
class EvalRun
{
public:
    EvalRun(QString folder, RunHeader header);

    /// Lines that cannot be read are counted, and their episodes are missing.
    static Result<std::shared_ptr<EvalRun>> open(const QString &folder);

    static QString outcomesPath(const QString &folder) { return folder + "/episodes.jsonl"; }
    static QString episodePath(const QString &folder, qint64 episode);
    static QString lockPath(const QString &folder) { return folder + "/.lock"; }
    /// Whether this process or another is playing the run.
    static bool isBeingPlayed(const QString &folder);

    /// For a run that is resumed, perhaps with more tasks.
    void setHeader(RunHeader header);
    /// Replaces any earlier outcome of the same episode.
    void add(Outcome outcome);

    const QString &folder() const { return m_folder; }
    const RunHeader &header() const { return m_header; }
    RunHeader &header() { return m_header; }
    const RunSettings &settings() const { return m_header.settings; }

    /// The outcomes in the order in which the episodes ended, without their visits.
    const std::deque<Outcome> &outcomes() const { return m_outcomes; }
    const Outcome *find(qint64 episode) const;
    /// The number of the first episode of the task with this id, or of this seed. -1 if the run has no such
    /// task.
    qint64 firstEpisodeOf(const QString &id) const;
    /// The first episode of the task that is the same as that of `episode` in `other`, or -1.
    qint64 firstEpisodeLike(const EvalRun &other, qint64 episode) const;
    /// The paths of the reward's parts, in the order in which they first appeared.
    const std::vector<std::string> &partPaths() const { return m_partPaths; }
    /// Visits in seed order, so that sums do not depend on which episode ended first.
    void forEachOutcome(const std::function<void(const Outcome &)> &visit) const;

    /// False for a tool environment that has given no reward yet. A null final reward is then not a fault.
    bool expectsRewards() const { return m_expectsRewards; }
    /// Whether no episode is missing and none needs to be played again.
    bool isComplete() const;
    /// Includes the tokens of episodes that were abandoned or played again.
    const Tokens &tokens() const { return m_tokens; }
    qint64 damagedLines() const { return m_damagedLines; }

    const std::optional<GridScene> &scene() const { return m_scene; }
    /// The visit count of each cell of the scene, over the finished episodes.
    const std::vector<qint64> &visits() const { return m_visits; }

private:
    QString m_folder;
    RunHeader m_header;
    std::deque<Outcome> m_outcomes;
    /// Maps each episode to its index in m_outcomes, or -1.
    std::vector<int> m_places;
    QHash<QString, qint64> m_firstEpisodes;
    std::vector<std::string> m_partPaths;
    Tokens m_tokens;
    bool m_expectsRewards = !m_header.environment.description.usesTools();
    qint64 m_damagedLines = 0;
    std::optional<GridScene> m_scene;
    std::vector<qint64> m_visits;
};

using SharedRun = std::shared_ptr<EvalRun>;

} // namespace es
