#include "core/check/evidence.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

const Json &stepCountIn(const Turn &turn)
{
    // Only a server written by hand can lack step_count.
    for (const char *name :
         {"step_count", "steps_taken", "step_number", "step_num", "current_step", "steps", "step"}) {
        if (hasMember(*turn.state, name))
            return member(*turn.state, name);
    }
    return member(*turn.state, "step_count");
}

/// An environment need not count an action that it has turned down.
bool soundsLikeRejection(const Turn &turn)
{
    static const QRegularExpression words(
        R"(invalid|illegal|unknown|unrecogni|unsupported|not (found|allowed|valid)|"(\w+_)?error":\s*["{]\W?\w)",
        QRegularExpression::CaseInsensitiveOption);
    constexpr qsizetype searched = 20'000;
    return jsonText(*turn.result).left(searched).contains(words);
}

void checkAdvancing(Evidence &evidence)
{
    const Run *stuck = nullptr;
    std::size_t stuckAt = 0;
    bool hasAdvanced = false;
    for (const Run *run : evidence.allRuns(Evidence::Order::TestsFirst)) {
        for (std::size_t index = 1; index < run->turns.size(); ++index) {
            hasAdvanced = hasAdvanced || stepCountIn(run->turns[index]) > stepCountIn(run->turns[index - 1]);
            if (!hasAdvanced && (!stuck || index < stuckAt) && !soundsLikeRejection(run->turns[index]))
                std::tie(stuck, stuckAt) = std::pair(run, index);
        }
    }
    if (hasAdvanced)
        return;
    if (!stuck)
        return evidence.builder.skip(
            {Check::StateContract},
            "Each step was answered with an error, and such steps need not be counted.");
    Finding found = finding(compose("state.step_count stays at %1, whatever steps are taken.",
                                    jsonText(stepCountIn(stuck->turns[stuckAt]))),
                            evidence.player.description().usesTools()
                                ? "Count each tool call, in step() and in step_async()."
                                : "Add 1 to step_count in each step, on the object that state returns.",
                            evidence.placeOf(Survey::Landmark::Step, "state.step_count"));
    found.episode = evidence.episodeOf(
        {{}, {stuck->turns.begin(), stuck->turns.begin() + static_cast<std::ptrdiff_t>(stuckAt) + 1}});
    evidence.builder.fail(Check::StateContract, found);
}

void checkResetting(Evidence &evidence, const Run &sample)
{
    constexpr const char *wantedId = "envstudio-check";
    PlayedSession session(evidence.player);
    // Twice, so that even episodes of one step add up.
    session.play(sample.upTo(3));
    const Run first = session.play(sample.upTo(3));
    Json reset = sample.script.reset;
    const bool takesId = !evidence.player.description().isPlain();
    if (takesId)
        reset["episode_id"] = wantedId;
    const Run second = session.begin(reset);
    if (first.turns.empty() || second.turns.empty())
        return;
    const Turn &again = second.turns.front();
    const QString place = evidence.placeOf(Survey::Landmark::Reset, "state");
    // An environment that counts from 1, or counts an opponent's opening, at least starts again.
    if (stepCountIn(again) >= stepCountIn(first.turns.back()) && stepCountIn(again) > 1) {
        session.close();
        const Run shortest = evidence.player.play(sample.upTo(1));
        Finding found =
            finding(compose("The step count does not start again after a reset: it has reached %1.",
                            jsonText(stepCountIn(again))),
                    "Set step_count to 0 in each reset.", place);
        found.episode = evidence.episodeOf(shortest.turns.empty() ? first : shortest);
        evidence.builder.fail(Check::StateContract, found);
    }
    if (takesId && member(*again.state, "episode_id") != wantedId) {
        evidence.builder.warn(Check::StateContract,
                              finding("The episode_id that a reset is given does not reach the state, so a "
                                      "trainer cannot tell its episodes by it.",
                                      "Take episode_id in reset(), and make one up only if it is None.",
                                      place));
    }
}

} // namespace

void checkStateContract(Evidence &evidence)
{
    ReportBuilder &builder = evidence.builder;
    if (const std::optional<Problem> &problem = evidence.player.stateProblem()) {
        Finding found{*problem};
        found.error = {ErrorCode::Failed, "The state cannot be read. " + problem->error.message,
                       "Make the state property return a State at any time, also before the first reset.",
                       problem->error.place.isEmpty() ? evidence.placeOf(Survey::Landmark::State, "state")
                                                      : problem->error.place};
        return builder.fail(Check::StateContract, found);
    }
    const Run &sample = evidence.example();
    if (sample.turns.empty())
        return;
    if (!stepCountIn(sample.turns.front()).is_number_integer()) {
        if (evidence.player.description().isPlain())
            return builder.skip({Check::StateContract}, "The server gives no state with a step_count.");
        return builder.fail(Check::StateContract,
                            finding("The state has no whole number in step_count.",
                                    "Return OpenEnv's State, or a class derived from it.",
                                    evidence.placeOf(Survey::Landmark::State, "state.step_count")));
    }
    checkAdvancing(evidence);
    checkResetting(evidence, sample);
    builder.pass(Check::StateContract);
}

} // namespace es
