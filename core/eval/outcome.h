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
        /// By the limit on steps.
        CutOff,
        /// The policy had no more to play.
        Stopped,
        Error,
        /// The run stopped in mid-episode, or a crash took it that may have been another's. Only its tokens
        /// count.
        Abandoned,
    };

    /// What the environment says of the episode, apart from its rewards: see winning.h.
    enum class Signal : std::uint8_t { None, Goal, Flag, UnsoundFlag };
    /// Why its rewards give no score.
    enum class Gap : std::uint8_t { None, NullAtEnd, NotANumber };

    /// As files have it.
    const char *endName() const;
    /// It was played to an end without an error.
    bool isFinished() const { return end < End::Error; }
    /// Its own return counts in the mean. That of a policy's failure is for Scores to say.
    bool isScored() const { return isFinished() && !isUnscored; }
    bool isSuccess(const std::optional<SuccessRule> &rule) const;

    /// `more` is a JSON object's text, whose members are added.
    std::string toLine(std::uint64_t seed, std::string_view more) const;

    qint64 episode = 0;
    End end = End::Done;
    /// It is done because the environment's own limit was reached.
    bool isTruncated = false;
    /// The error came from a connection or a time-out, so a resumed run plays the episode again.
    bool isTransient = false;
    /// That connection was the environment's. This is not stored.
    bool lostSession = false;
    /// The error is the policy's own: a crash, invalid answers or a limit of tokens.
    bool isPolicyFailure = false;
    Signal signal = Signal::None;
    bool isWon = false;
    Gap gap = Gap::None;
    /// Set by its run, which knows whether the environment ever gives a reward. This is not stored.
    bool isUnscored = false;
    /// The same for episodes with the same actions and results. 0 if it is not known.
    std::uint64_t mark = 0;
    int steps = 0;
    int invalid = 0;
    double total = 0.0;
    /// The last one that a step gave.
    double finalReward = noNumber;
    /// The first reward that was outside the declared range.
    double outOfRange = noNumber;
    double milliseconds = 0.0;
    Tokens tokens = {};
    QString error = {};
    /// A grid's cells and how often the agent was in each, in turn.
    std::vector<int> visits = {};
    Journal::Span line = {};
};

/// Reads lines without building their trees, as a run may have millions.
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
