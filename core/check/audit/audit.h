#pragma once

#include "answerscript.h"
#include "leaktally.h"
#include "wronganswers.h"

#include "core/check/evidence.h"
#include "core/episode/linescanner.h"

#include <set>

namespace es {

enum class ReferenceSource { None, Manifest, TaskField, TestEpisode, Rollout };

/// What an episode earned.
struct Score
{
    /// `answerStep` is the index of the action that holds the answer.
    static Score of(const Run &run, std::size_t answerStep = 0);

    double total = 0;
    /// The part of `total` from the answer on.
    double earned = 0;
    double finalReward = 0;
    int steps = 0;
    bool hasEnded = false;
};

struct AuditedTask
{
    bool hasReference() const { return source != ReferenceSource::None; }

    /// Such as "task t04" or "seed 3".
    QString name = {};
    Json reset = {};
    /// For a reset that ignores its seed: what the launcher seeds Python's generators with, so that it
    /// repeats.
    std::optional<int> forcedSeed = {};
    /// The task as the environment lists it, or null.
    Json listed = {};
    QString id = {};
    ReferenceSource source = ReferenceSource::None;
    AnswerScript reference = {};
    Score score = {};
};

/// How one kind of wrong episode did over the tasks.
struct ProbeTally
{
    struct Example
    {
        std::size_t task;
        Run run;
        /// The index of the action to show, if one holds the answer.
        std::optional<std::size_t> step;
        /// 0 for the worst answer to the task, and 1 for the reference.
        double credit;
        /// The return that the episode must stay below, once the fault is fixed.
        double limit;
    };

    Check probe;
    QString name;
    WrongAnswer::Doubt doubt;
    /// False for tasks without a reference, whose credit is measured against the top reward.
    bool hasReferences;

    int tasks = 0;
    /// The tasks on which it rivals the reference. For Check::FalseNegative, those on which it does not.
    int hits = 0;
    /// The tasks on which there was an episode of this kind to play, which the two sums are over.
    int played = 0;
    double returnSum = 0;
    double creditSum = 0;
    /// A few of the different references of the tasks that were hit.
    std::set<QString> hitReferences = {};
    std::optional<Example> example = {};
};

/// One cause of exceptions that probes ran into.
struct GraderCrash
{
    QString signature;
    QString answerName;
    Problem problem;
    /// The environment caught the exception, and said so.
    bool isCaught;
    ProbeTally::Example example;
    std::set<std::size_t> tasks = {};
};

/// The parts of an audit, in order. Each has its share of a sample's time, and of the episodes that are paid
/// for.
enum class AuditPart { Search, References, Probes, Checks };

/// The input of the checks of rewards and tasks: each task's reference, and how the probes did beside it.
struct Audit
{
    /// Told what is being played, as in "Probing task 40 of 300".
    using Progress = std::function<void(const QString &)>;

    Audit(Evidence &played, Progress announce);
    /// Stops forcing a seed, which would hide faults from later checks.
    ~Audit() { forceSeed(std::nullopt); }
    Q_DISABLE_COPY_MOVE(Audit)

    void begin(AuditPart part);
    /// True once the part has had its share of the time, and whenever Evidence::isOutOfTime() is.
    bool hasUsedItsTime() const { return share.hasExpired() || evidence.isOutOfTime(); }

    Run play(const AuditedTask &task, const std::vector<Json> &actions);
    /// Resets to the task, and returns what its listing, the environment and the observation hold.
    TaskFields resetTo(const AuditedTask &task, Run *reset = nullptr);

    /// The reward that the manifest calls the best or a success.
    std::optional<double> declaredTop() const;
    /// Whether the episode meets the manifest's rule for success. Nothing if there is no rule.
    std::optional<bool> isSuccess(const Score &score) const;
    /// Whether the episode succeeds or comes close to the top reward, which is 1 unless it is declared.
    bool isTop(const Score &score) const;

    ProbeTally &tallyOf(const WrongAnswer &kind, bool hasReferences);
    std::vector<const ProbeTally *> talliesOf(Check probe) const;
    int countReferences() const;

    Evidence &evidence;
    const Progress progress;
    const RewardRules rules;
    PlayedSession session;
    QDeadlineTimer share = QDeadlineTimer::Forever;

    std::vector<AuditedTask> tasks = {};
    /// Gives any task its reference.
    std::optional<SolutionTemplate> solution = {};
    /// Why the manifest's solution gives no actions for a task.
    std::optional<Error> solutionError = {};
    /// Where the answer goes in tasks without a reference.
    std::optional<AnswerScript> blindForm = {};
    /// Whether an action has a place for free text, even if no answer was found to go there.
    bool takesText = false;
    /// The reset does not repeat, so no reference lasts until the next episode.
    bool hasRandomResets = false;
    /// Two plays of one reference that scored differently.
    std::optional<std::pair<Run, Run>> unequalPlays = {};
    int repeatedReferences = 0;

    std::deque<ProbeTally> tallies = {};
    std::vector<GraderCrash> crashes = {};
    /// The name of the first task whose reset failed between two probes, and the cause.
    std::optional<std::pair<QString, Problem>> failedReset = {};
    LeakTally leaks = {};
    /// The tasks whose reference did no better than every wrong answer, although others' references did.
    std::set<std::size_t> worthlessReferences = {};
    int probedTasks = 0;
    int mostAnswersToATask = 0;

private:
    /// Gives what the environment has held since its last reset. This also starts the watching of resets.
    Json askLauncher(const QString &taskId);
    void forceSeed(std::optional<int> seed);

    std::optional<int> m_forcedSeed;
    /// Player::restarts() when the launcher was last asked, since a new process knows nothing of that.
    int m_restarts = -1;
};

/// How many tasks an audit plays at most.
std::size_t plannedTasks(const Evidence &evidence);
/// The limit on the episodes of a paid audit of so many tasks.
qint64 mostAuditEpisodes(qint64 tasks);

/// Chooses the tasks, and finds and plays the reference of each.
void findReferences(Audit &audit);
/// The reference answer of any task. Null if there is no solution, or it has none for the task.
Json referenceAnswerOf(Audit &audit, const AuditedTask &task);
/// The best episode of each task in the target's latest runs.
std::vector<Script> bestStoredRollouts(const CheckRequest &request, std::size_t most);

/// Plays every probe on every task, and fills in the report's AuditSummary.
void playProbes(Audit &audit);
/// Plays the probes that are whole episodes. `partlyRight` are wrong answers that earned something and left
/// the episode open.
void playEpisodeProbes(Audit &audit, std::size_t task, const std::vector<Json> &partlyRight,
                       int sampledEpisodes);

/// A finding about the example, with the wrong episode beside the reference and the part that paid.
Finding findingOfExample(const Audit &audit, const ProbeTally::Example &example, const QString &title,
                         const QString &extent, const QString &fix);
/// "121 of 300 tasks", "every task" or "task t04".
QString extentText(const Audit &audit, int hits, int tasks, std::size_t example);
/// Why a check that needs references was not tested, and how to supply one.
QString missingReferenceText(const Audit &audit);

} // namespace es
