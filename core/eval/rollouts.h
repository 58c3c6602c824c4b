#pragma once

#include "runepisodes.h"

#include "core/policy/functions.h"

#include <QFile>
#include <QLockFile>
#include <QSet>

namespace es {

/// Writes episodes as OpenEnv's results.jsonl and metadata.json. Use it on any one thread at a time.
class RolloutWriter
{
public:
    struct Options
    {
        QString folder = {};
        QString idPrefix = "ep";
        /// Appends to an existing file. If false, that file is moved aside.
        bool resumes = true;
        /// An episode whose reward is lower is dropped.
        std::optional<double> leastReward = 0.0;
    };

    struct Tally
    {
        /// "Collected 8, skipped 2, dropped 0, failed 0."
        QString summary() const;

        qint64 collected = 0;
        qint64 skipped = 0;
        qint64 dropped = 0;
        /// How many of the dropped episodes ran out of turns.
        qint64 droppedUnfinished = 0;
        qint64 failed = 0;
        qint64 unscored = 0;
        /// The sum of the rewards of collected and dropped episodes.
        double rewards = 0.0;
    };

    /// Locks the folder for as long as the writer lives, and reads which episodes it has already.
    static Result<std::shared_ptr<RolloutWriter>> open(const Options &options);

    /// Returns the episodes below `count` that are already written, and counts them as skipped.
    QSet<qint64> skipWritten(qint64 count);

    /// The keys of RunHeader::inputs from the episodes that are already written.
    QStringList knownInputs() const { return m_earlier ? m_earlier->inputs.keys() : QStringList(); }

    /// Call once, before add(). `more` replaces members of metadata.json.
    Result<> begin(const EvalRun &run, const BuiltIns &builtIns, const Json &more = Json::object());
    /// Call before adding episodes. Records what the run has found out so far, such as the files that it
    /// reads.
    Result<> follow(const EvalRun &run);
    /// Gives what the user should be told about the episode, or an empty text. Fails only if the file cannot
    /// be written.
    Result<QString> add(const Outcome &outcome);

    /// Waits until all that was added is on the disk.
    Result<> finish();

    const Tally &tally() const { return m_tally; }
    /// Where an existing file was moved to.
    const QString &backupPath() const { return m_backupPath; }

private:
    explicit RolloutWriter(Options options) : m_options(std::move(options)) {}
    Result<> readMetadata();
    Result<> readIds();
    Result<> checkContinues(const Json &metadata) const;
    Result<> requireSameAsEarlier(const RunHeader &header) const;
    Result<> write(const Json &rollout);
    QString headerPath() const;
    QString idOf(qint64 episode) const;

    const Options m_options;
    QLockFile m_lock{m_options.folder + "/.lock"};
    QFile m_results{m_options.folder + "/results.jsonl"};
    Json m_metadata = Json::object();
    QSet<QString> m_ids;
    /// The seed of episode 0, derived from the last rollout that has our prefix and a seed.
    std::optional<std::uint64_t> m_earlierSeed;
    /// Set if there is a rollout with our prefix.
    std::optional<Json> m_earlierReset;
    /// The header of the run that played the existing rollouts.
    std::optional<RunHeader> m_earlier;
    bool m_hasSavedHeader = false;
    /// Rollouts of tools that ended without a reward. They are unscored if any other episode gets one.
    std::vector<Json> m_undecided;
    bool m_expectsRewards = false;
    QString m_backupPath;
    Tally m_tally;
    RunHeader m_header;
    std::optional<RunEpisodes> m_episodes;
    std::optional<Functions> m_functions;
};

} // namespace es
