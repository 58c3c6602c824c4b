#pragma once

#include "policysettings.h"

#include "core/client/request.h"
#include "envs/grid/level.h"

#include <QObject>

namespace es {

/// What a policy may know of the environment before it plays.
struct EnvSpec
{
    QString title = {};
    Description description = {};
    /// The tools as the environment listed them.
    Json tools = {};
    /// Set if the environment is a grid whose level is available.
    std::optional<grid::Level> level = {};
    /// A sample observation from a reset.
    Json observation = {};
    QStringList secretFields = {};
    /// Set if the environment is a set of levels.
    std::shared_ptr<const grid::LevelSet> levels = {};
};

/// Which episode a policy is to play.
struct Rollout
{
    /// The seed for the policy's own randomness, which differs between the rollouts of a task.
    std::uint64_t samplingSeed() const
    {
        // Odd, so that the seeds still differ in the 31 bits that providers take.
        constexpr std::uint64_t stride = 2'654'435'761;
        return seed + stride * static_cast<std::uint64_t>(index);
    }

    /// The reset's seed.
    std::uint64_t seed = 0;
    /// The rollout's number within its task, from 0.
    qint64 index = 0;
    /// The episode's number within its run.
    qint64 episode = 0;
    /// The reset's arguments.
    Json reset = {};
};

/// Chooses actions, for one episode at a time. It may be shown actions that it did not choose, as when a
/// person takes over. Destroying it drops any answer that is still to come.
class Policy : public QObject
{
    Q_OBJECT

public:
    /// An empty Choice means that the policy has finished.
    using Choice = std::optional<Json>;

    /// `result` is the reset's. Like a step's result, it has `observation`, `reward` and `done`.
    virtual void begin(const Rollout &rollout, const Json &result) = 0;
    virtual void observe(const Json &action, const Json &result) = 0;

    /// Chooses an action for the latest `result`. `done` may run at once. An error ends only this episode,
    /// unless endsRun() is true for it.
    virtual void choose(const Json &result, const Callback<Choice> &done) = 0;

    /// The environment has refused the choice. True if the policy will choose again.
    virtual bool takeRefusal(const Error & /*refusal*/) { return false; }

    /// The model output and token use since the last turn, as an episode stores them. Null if there are none.
    const Json &note() const { return m_note; }

signals:
    void logged(const QString &line);

protected:
    void clearNote() { m_note = nullptr; }
    void setOutput(const QString &output);
    /// A null `value` removes the member.
    void setInNote(const char *name, const Json &value);
    void addInvalid(const QString &answer, const QString &reason);
    void addTokens(qint64 input, qint64 output);

private:
    Json m_note;
};

/// Formats a note for display: the model output, and each invalid answer with its reason.
QString noteText(const Json &note);

/// Whether later episodes would fail too: a key is refused, a program cannot start, the budget is spent.
bool endsRun(const Error &error);

/// What all instances of one policy share, such as a solved level or a budget.
struct PreparedPolicy
{
    /// The policies that it makes must all live on one thread.
    std::function<std::unique_ptr<Policy>()> create;
    QStringList warnings = {};
    /// Set only for a model. The name of a model at a custom address may be unknown until the first request.
    std::function<QString()> modelName = {};
    /// Set only for a model. Lists how the requests now differ from the user's settings.
    std::function<QStringList()> warningsSoFar = {};
};

/// The system prompt, functions and first message that a model gets for the `result` of a reset, as text.
QString previewFor(const PolicySettings &settings, const EnvSpec &envSpec, const Json &result);

/// What a type of policy is prepared from.
struct PolicyRequest
{
    const PolicySettings &settings;
    const EnvSpec &envSpec;
    qint64 tokensSpent = 0;
};

/// May read a file or solve a level, which takes up to a few seconds. `tokensSpent` counts against the
/// budget.
Result<PreparedPolicy> preparePolicy(const PolicySettings &settings, const EnvSpec &envSpec,
                                     qint64 tokensSpent = 0);

} // namespace es
