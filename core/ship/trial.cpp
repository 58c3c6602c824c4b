#include "trial.h"

#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/client/inprocessclient.h"
#include "core/episode/randomplay.h"

namespace es {

Task<std::vector<TestEpisode>> gatherEpisodes(std::shared_ptr<const ShipPlan> plan, TrialChoices choices,
                                              std::function<void(const QString &)> log)
{
    constexpr int randomSteps = 50;
    const Project &project = plan->project;
    std::vector<TestEpisode> found;
    if (!choices.replays.value_or(project.allowsReplay))
        co_return found;

    const IgnoreRules exactly{true, project.ignored};
    if (choices.played && choices.played->stepCount() > 0) {
        found.push_back({{}, "The episode in Play", exactly, choices.played});
    } else if (plan->environment && choices.isTrusted) {
        InProcessClient client(plan->environment);
        ES_TRY_VALUE(const SharedEpisode episode,
                     playRandomEpisode(&client, plan->environment->schemas["action"], 0, randomSteps));
        found.push_back({{}, "A random episode", exactly, episode});
    }
    // Read now, so that a damaged one is found before the build.
    for (TestEpisode &test : testEpisodesOf(project.folder, {true, project.ignoredAfterEdit()})) {
        ES_TRY_VALUE(test.episode, inBackground([path = test.path] { return Episode::open(path); }));
        if (test.episode->flaw())
            co_return Failure(test.episode->flaw()->error);
        const QStringList needed = test.episode->secretNames();
        if (std::ranges::all_of(needed, std::bind_front(&Secrets::has, &choices.secrets)))
            found.push_back(test);
        else
            log(compose("%1 is not replayed, since it needs the secret %2.", test.name, needed.join(", ")));
    }
    co_return found;
}

} // namespace es
