#include "trial.h"

#include "core/base/background.h"
#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/client/inprocessclient.h"
#include "core/episode/kept.h"
#include "core/episode/library.h"
#include "core/episode/randomplay.h"

namespace es {

void gatherEpisodes(const ShipPlan &plan, const TrialChoices &choices, QObject *context,
                    const std::function<void(const QString &)> &log, Callback<std::vector<TrialEpisode>> done)
{
    constexpr int randomSteps = 50;
    const Project &project = plan.project;
    if (!choices.replays.value_or(project.allowsReplay))
        return done({});
    const auto found = std::make_shared<std::vector<TrialEpisode>>();
    const IgnoreRules exactly{true, project.ignored};
    std::vector<AsyncStep> steps;
    if (choices.played && choices.played->stepCount() > 0) {
        found->push_back({"The episode in Play", choices.played, exactly});
    } else if (plan.environment && choices.isTrusted) {
        steps.emplace_back([=, environment = plan.environment](const Callback<> &next) {
            auto *client = new InProcessClient(environment, context);
            playRandomEpisode(*client, environment->schemas["action"], 0, randomSteps,
                              onSuccess(next, [=](const SharedEpisode &episode) {
                                  found->push_back({"A random episode", episode, exactly});
                                  next({});
                              }));
        });
    }
    for (const QString &path : keptEpisodes(project.folder)) {
        const QString name = compose("The kept episode “%1”", EpisodeLibrary::nameOf(path));
        const auto add = [=, secrets = choices.secrets,
                          ignored = project.ignoredAfterEdit()](const SharedEpisode &episode) -> Result<> {
            if (episode->flaw())
                return Failure(episode->flaw()->error);
            const QStringList needed = episode->secretNames();
            if (std::ranges::all_of(needed, std::bind_front(&Secrets::has, &secrets)))
                found->push_back({name, episode, {true, ignored}, path});
            else
                log(compose("%1 is not replayed, since it needs the secret %2.", name, needed.join(", ")));
            return {};
        };
        steps.emplace_back([=](const Callback<> &next) {
            compute(
                context, true, [path] { return Episode::open(path); },
                [add, next](const Result<SharedEpisode> &opened) { next(opened.and_then(add)); });
        });
    }
    runSteps(std::move(steps), onSuccess(done, [found, done] { done(*found); }));
}

Trial::Trial(Owned<Runner> runner, std::vector<TrialEpisode> episodes, const Secrets &secrets,
             QObject *parent)
    : QObject(parent),
      m_runner(std::move(runner)),
      m_episodes(std::move(episodes)),
      m_secrets(std::make_shared<Secrets>(secrets))
{
    m_runner->setParent(this);
}

void Trial::start(Callback<> done)
{
    connect(m_runner.get(), &Runner::logged, this, &Trial::logged);
    connect(m_runner.get(), &Runner::ready, this, &Trial::play);
    connect(m_runner.get(), &Runner::failed, this, [this](const Error &error) { finish(Failure(error)); });
    connect(m_runner.get(), &Runner::stopped, this, [this, done = std::move(done)] { done(*m_outcome); });
    m_runner->start();
}

void Trial::cancel()
{
    finish(fail(ErrorCode::Cancelled, "Cancelled."));
}

void Trial::play()
{
    if (m_outcome)
        return;
    m_client = m_runner->createClient(this);
    std::vector<AsyncStep> steps{[this](const Callback<> &next) {
        m_client->open([this, next](const Result<Description> &opened) {
            next(opened.map([this](const Description &description) { m_description = description; }));
        });
    }};
    for (std::size_t index = 0; index < m_episodes.size(); ++index)
        steps.emplace_back(std::bind_front(&Trial::replay, this, index));
    if (m_episodes.empty()) {
        emit logged("There is no episode to replay, so it is only asked for a reset.");
        steps.emplace_back([this](const Callback<> &next) {
            m_client->send({Request::Kind::Reset}, onSuccess(next, [next](const Reply &) { next({}); }));
        });
    }
    runSteps(std::move(steps), std::bind_front(&Trial::finish, this));
}

void Trial::replay(std::size_t index, const Callback<> &done)
{
    const TrialEpisode &next = m_episodes[index];
    const int steps = next.episode->stepCount();
    emit progressed(static_cast<int>(index));
    replayEpisode(Recorder::create(*m_client, m_secrets), {next.episode, steps, next.ignored},
                  [this, name = next.name, steps, done](Result<> outcome) {
                      if (outcome)
                          emit logged(
                              compose("%1 gave the same results, over %2.", name, counted(steps, "step")));
                      else
                          outcome.error().place = name;
                      done(outcome);
                  });
}

void Trial::finish(const Result<> &outcome)
{
    if (m_outcome)
        return;
    m_outcome = outcome;
    m_client.reset();
    m_runner->stop();
}

} // namespace es
