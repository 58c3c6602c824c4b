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
    /// As the environment listed them.
    Json tools = {};
    /// Set if its rules are a level that we have.
    std::optional<grid::Level> level = {};
    /// Of some reset.
    Json observation = {};
    QStringList secretFields = {};
};

/// Chooses actions, for one episode at a time. It may be shown actions that it did not choose, as when a
/// person takes over. Destroying it drops any answer that is still to come.
class Policy : public QObject
{
    Q_OBJECT

public:
    /// Nothing means that the policy has finished.
    using Choice = std::optional<Json>;

    /// `result` is that of the reset, and like the others has `observation`, `reward` and `done`.
    virtual void begin(std::uint64_t seed, const Json &result) = 0;
    virtual void observe(const Json &action, const Json &result) = 0;

    /// For the latest `result`. `done` may run at once. An error for which endsRun() is false is only this
    /// episode's.
    virtual void choose(const Json &result, const Callback<Choice> &done) = 0;

    /// The environment has refused the choice. True if the policy will choose again.
    virtual bool takeRefusal(const Error & /*refusal*/) { return false; }

    /// What it has said and spent since the last turn, as an episode keeps it; null if nothing.
    const Json &note() const { return m_note; }

signals:
    void logged(const QString &line);

protected:
    void clearNote() { m_note = nullptr; }
    void setWords(const QString &words);
    /// Null takes the member out.
    void setInNote(const char *name, const Json &value);
    void addInvalid(const QString &answer, const QString &reason);
    void addTokens(qint64 input, qint64 output);

private:
    Json m_note;
};

/// A note for a person: the words, and each unusable answer with its reason.
QString noteText(const Json &note);

/// No later episode would fare better: a key is refused, a program cannot start, the budget is spent.
bool endsRun(const Error &error);

/// What all players of one policy share, such as a solved level or a budget.
struct PreparedPolicy
{
    /// The policies that it makes must all live on one thread.
    std::function<std::unique_ptr<Policy>()> create;
    QStringList warnings = {};
    /// Only for a model. One at an address may be unnamed until it has been asked.
    std::function<QString()> modelName = {};
    /// Only for a model: how what it is sent has come to differ from what was asked for.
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
