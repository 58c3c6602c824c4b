#pragma once

#include "shipplan.h"

#include "core/episode/compare.h"
#include "core/episode/episode.h"
#include "core/episode/secrets.h"
#include "core/runner/runner.h"

namespace es {

/// What the studio knows beyond the project's files.
struct TrialChoices
{
    /// The one that was played by hand. Without steps, a project without code plays a random one.
    SharedEpisode played = {};
    /// Whether steps may be repeated. The manifest decides by default.
    std::optional<bool> replays = {};
    /// For the container of an image, over the manifest's. A Space's container gets the Space's.
    Variables variables = {};
    Secrets secrets = {};
    /// For Check, which runs the project here.
    QString python = {};
    bool isTrusted = true;
    /// These two are as in RunOptions.
    SecretAnswers secretAnswers = {};
    bool isInPlace = false;
};

struct TrialEpisode
{
    /// "The kept episode “a win”".
    QString name;
    SharedEpisode episode;
    IgnoreRules ignored;
    /// Of a kept one.
    QString path = {};
};

/// The episode that was played, and then the kept ones. `done` is dropped with `context`.
void gatherEpisodes(const ShipPlan &plan, const TrialChoices &choices, QObject *context,
                    const std::function<void(const QString &)> &log,
                    Callback<std::vector<TrialEpisode>> done);

/// Starts a container or reaches a Space, replays episodes there or else resets it, and stops it again.
class Trial : public QObject
{
    Q_OBJECT

public:
    Trial(Owned<Runner> runner, std::vector<TrialEpisode> episodes, const Secrets &secrets, QObject *parent);

    /// Fails with ErrorCode::Mismatch if an episode plays differently. `done` comes after the runner has
    /// stopped.
    void start(Callback<> done);
    void cancel();

    /// Known once the server has answered.
    const std::optional<Description> &description() const { return m_description; }

signals:
    void logged(const QString &line);
    void progressed(int episodesDone);

private:
    void play();
    void replay(std::size_t index, const Callback<> &done);
    void finish(const Result<> &outcome);

    Owned<Runner> m_runner;
    Owned<EnvClient> m_client;
    const std::vector<TrialEpisode> m_episodes;
    const std::shared_ptr<Secrets> m_secrets;
    std::optional<Description> m_description;
    std::optional<Result<>> m_outcome;
};

} // namespace es
