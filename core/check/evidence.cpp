#include "evidence.h"

namespace es {
namespace {

/// A plain server whose reset has a typed body may refuse an argument that the type does not declare.
bool mayBeGivenSeed(const Description &description)
{
    return description.takesSeed() || !hasMember(member(description.schemas, "reset"), "properties");
}

} // namespace

std::vector<const Run *> Evidence::allRuns(Order order) const
{
    const bool testsLead = order == Order::TestsFirst;
    std::vector<const Run *> all;
    for (const std::vector<Run> *group : {testsLead ? &tests : &runs, testsLead ? &runs : &tests}) {
        for (const Run &run : *group)
            all.push_back(&run);
    }
    return all;
}

const Run &Evidence::longestSampled() const
{
    return *std::ranges::max_element(runs, {}, &Run::stepCount);
}

const Run &Evidence::example() const
{
    return tests.empty() ? longestSampled() : *std::ranges::max_element(tests, {}, &Run::stepCount);
}

Json Evidence::resetFor(std::uint64_t episode) const
{
    constexpr std::uint64_t seedsOfARun = 1000;
    Json arguments = reset;
    if (!tasks.empty())
        arguments.update(tasks[episode % tasks.size()].reset);
    if (!hasMember(arguments, "seed") && mayBeGivenSeed(player.description()))
        arguments["seed"] = request.seed * seedsOfARun + episode + 1;
    return arguments;
}

QString Evidence::placeOf(Survey::Landmark landmark, const QString &path) const
{
    const QString line = survey.find(landmark);
    return line.isEmpty() ? path : line;
}

void Evidence::playOn(PlayedSession &session, Run &run, int steps, ActionMaker::Style style)
{
    for (int count = 0; count < steps && !run.failure && !run.hasEnded() && !isOutOfTime(); ++count) {
        const std::optional<Json> action = actions->next(run.turns.back().observation(), style);
        if (!action)
            return;
        const int before = run.stepCount();
        if (!session.advance(run, *action))
            actions->noteFault();
        else if (run.stepCount() > before)
            actions->noteTaken(*action);
    }
}

Script Evidence::shrunk(Script script, const std::function<bool(Script &)> &shows, int mostTries) const
{
    // A fault that appears only at step 200 must not cost 200 tries of 200 steps.
    constexpr std::ptrdiff_t mostSteps = 3000;
    std::ptrdiff_t steps = 0;
    const auto tryWithout = [&](std::ptrdiff_t first, std::ptrdiff_t count) {
        Script candidate = script;
        const auto start = candidate.actions.begin() + first;
        candidate.actions.erase(start, start + std::min(count, candidate.actions.end() - start));
        steps += std::ssize(candidate.actions);
        if (--mostTries < 0 || steps > mostSteps || isOutOfTime() || !shows(candidate))
            return false;
        script = std::move(candidate);
        return true;
    };
    if (script.actions.size() > 1 && tryWithout(0, std::ssize(script.actions) - 1))
        return script;
    for (std::size_t before = SIZE_MAX; script.actions.size() < before;) {
        before = script.actions.size();
        for (auto count = static_cast<std::ptrdiff_t>(std::bit_floor(before)); count > 0; count /= 2) {
            // The last action shows the fault, so it stays. Moves that undo each other go only as a pair.
            for (std::ptrdiff_t first = 0; first + count < std::ssize(script.actions);)
                first += tryWithout(first, count) ? 0 : count <= 2 ? 1 : count;
        }
    }
    return script;
}

SharedEpisode Evidence::episodeOf(const Run &run) const
{
    const CheckReport &report = builder.report();
    auto episode = std::make_shared<Episode>(EpisodeHeader{report.target, report.name, player.description()});
    for (const Turn &turn : run.turns) {
        episode->append(turn);
        episode->appendState(turn.state);
    }
    return episode;
}

SharedEpisode Evidence::episodeUpTo(const Run &run, Turn faulty, const QString &cause) const
{
    const std::string said = request.secrets.scrubbed(cause).toStdString();
    Json result = faulty.result->is_null()
                      ? Json{{"observation", {{"error", said}}}, {"reward", nullptr}, {"done", false}}
                      : *faulty.result;
    result[faultMember] = said;
    faulty.result = share(std::move(result));
    Run shown{{},
              {run.turns.begin(), run.turns.begin() + std::min<qint64>(faulty.step, std::ssize(run.turns))}};
    shown.turns.push_back(std::move(faulty));
    return episodeOf(shown);
}

} // namespace es
