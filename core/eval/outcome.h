#pragma once

#include "runsettings.h"

#include "core/episode/journal.h"
#include "core/episode/linescanner.h"

namespace es {

struct Tokens
{
    Tokens &operator+=(const Tokens &more)
    {
        input += more.input;
        output += more.output;
        return *this;
    }
    qint64 total() const { return input + output; }

    qint64 input = 0;
    qint64 output = 0;
};

/// How one episode of a run went: a line of episodes.jsonl, without its actions.
struct Outcome
{
    enum class End : std::uint8_t {
        Done,
        /// The episode reached the max steps.
        CutOff,
        /// The policy had no more to play.
        Stopped,
        Error,
        /// The run stopped in mid-episode, or the episode was lost in a crash that another may have caused.
        /// Only its tokens count.
        Abandoned,
    };

    /// What the environment says of the episode, apart from its rewards: see winning.h.
    enum class Signal : std::uint8_t { None, Goal, Flag, UnsoundFlag };
    /// Why the episode's rewards give no score.
    enum class Gap : std::uint8_t { None, NullAtEnd, NotANumber };

    /// `end` as files spell it.
    const char *endName() const;
    /// Whether the episode was played to an end without an error.
    bool isFinished() const { return end < End::Error; }
    /// Whether the episode's own return counts in the mean. Scores decides what a policy's failure counts as.
    bool isScored() const { return isFinished() && !isUnscored; }
    bool isSuccess(const std::optional<SuccessRule> &rule) const;
    /// noNumber if the episode has no score for that part.
    double partScore(const std::string &path) const;

    /// `more` is a JSON object's text, whose members are added.
    std::string toLine(const RunSettings &settings, std::string_view more) const;

    qint64 episode = 0;
    End end = End::Done;
    /// The episode ended at the environment's own limit.
    bool isTruncated = false;
    /// The error came from a connection or a timeout, so a resumed run plays the episode again.
    bool isTransient = false;
    /// The connection to the environment was lost. This is not stored.
    bool lostSession = false;
    /// The error is the policy's own: a crash, invalid answers or a limit of tokens.
    bool isPolicyFailure = false;
    /// In a regrade, the policy was shown something else than when it chose its actions.
    bool hasDiverged = false;
    Signal signal = Signal::None;
    bool isWon = false;
    Gap gap = Gap::None;
    /// Set by EvalRun, which knows whether the environment ever gives a reward. This is not stored.
    bool isUnscored = false;
    /// A hash that is equal for episodes with the same actions and results. 0 if it is not known.
    std::uint64_t mark = 0;
    int steps = 0;
    int invalid = 0;
    double total = 0.0;
    /// The last reward that a step gave.
    double finalReward = noNumber;
    /// The first reward that was outside the declared range.
    double outOfRange = noNumber;
    double milliseconds = 0.0;
    Tokens tokens = {};
    QString error = {};
    /// Flattened pairs of a grid cell's index and how often the agent was in that cell.
    std::vector<int> visits = {};
    /// The last score of each part of the reward, by RewardPart::path.
    std::vector<std::pair<std::string, double>> parts = {};
    Journal::Span line = {};
};

/// Reads outcome lines without building JSON trees, since a run may have millions.
class OutcomeScanner
{
public:
    OutcomeScanner();
    ~OutcomeScanner();

    /// Nothing if the line is damaged.
    std::optional<Outcome> scan(std::string_view line);

private:
    struct Parser;
    std::unique_ptr<Parser> m_parser;
};

} // namespace es
