#include "audit.h"

#include "core/base/text.h"
#include "core/shapes/rewardparts.h"

namespace es {
namespace {

struct Allowance
{
    qint64 episodesFor(qint64 tasks) const { return episodes + episodesOfATask * tasks; }

    double shareOfTimeLeft;
    qint64 episodes;
    qint64 episodesOfATask;
};

/// By AuditPart. A part may also use the episodes that those before it have left.
constexpr std::array<Allowance, 4> allowances{{{0.2, 130, 0}, {0.05, 30, 6}, {0.4, 0, 53}, {1, 40, 1}}};

/// The turns that earned what they should not have.
std::span<const Turn> overpaidTurns(const ProbeTally::Example &example, const AuditedTask &task)
{
    const std::span turns(example.run.turns);
    if (example.step || example.run.stepCount() < 2)
        return turns.last(1);
    const bool solvesAfterFarming = task.hasReference() && example.run.total() > task.score.total
                                    && turns.back().input == task.reference.actions.back();
    return turns.first(turns.size() - (solvesAfterFarming ? 1 : 0));
}

/// The leaf of the rubric that added the most over these turns.
std::optional<RewardPart> partThatPaid(std::span<const Turn> turns)
{
    std::optional<RewardPart> best;
    QHash<QString, double> paid;
    for (const Turn &turn : turns) {
        const std::vector<RewardPart> parts = rewardPartsOf(turn.rubric, *turn.result);
        // A reward above the rubric's own score was paid elsewhere.
        if (std::ranges::count(parts, 0, &RewardPart::depth) == 1 && parts.front().score
            && turn.reward() > *parts.front().score + 1e-6)
            continue;
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const RewardPart &part = parts[index];
            if (index + 1 < parts.size() && parts[index + 1].depth > part.depth)
                continue;
            paid[part.path] += part.score.value_or(0) * part.weight.value_or(1);
            if (paid[part.path] > (best ? paid.value(best->path) : 0))
                best = part;
        }
    }
    return best;
}

QString actionsText(const std::vector<Json> &actions, std::optional<std::size_t> step)
{
    constexpr qsizetype longestAction = 600;
    constexpr qsizetype mostLines = 6;
    if (step && *step < actions.size())
        return shortened(actionText(actions[*step]), longestAction);
    QStringList lines;
    for (auto first = actions.begin(); first != actions.end();) {
        const auto end = std::find_if(first, actions.end(), [&](const Json &each) { return each != *first; });
        lines << shortened(actionText(*first), longestAction / 4)
                     + (end - first > 1 ? compose(", %1 times", end - first) : QString());
        first = end;
    }
    return (lines.size() > mostLines ? lines.first(mostLines - 2) << "…" << lines.last() : lines).join('\n');
}

} // namespace

Score Score::of(const Run &run, std::size_t answerStep)
{
    Score score{.total = run.total(), .steps = run.stepCount(), .hasEnded = run.hasEnded()};
    for (std::size_t index = 1; index < run.turns.size(); ++index) {
        score.finalReward = run.turns[index].reward().value_or(score.finalReward);
        score.earned += index > answerStep ? run.turns[index].reward().value_or(0) : 0;
    }
    return score;
}

Audit::Audit(Evidence &played, Progress announce)
    : evidence(played),
      progress(std::move(announce)),
      rules(played.project ? played.declared.rewards : RewardRules::of(played.request.target)),
      session(played.player)
{
    session.skipStates();
}

void Audit::begin(AuditPart part)
{
    const Allowance &allowed = allowances.at(static_cast<std::size_t>(part));
    share = evidence.deadline;
    if (!share.isForever())
        share.setRemainingTime(
            qRound64(allowed.shareOfTimeLeft * static_cast<double>(share.remainingTime())));
    if (evidence.costsMoney())
        evidence.player.allowEpisodes(allowed.episodesFor(static_cast<qint64>(plannedTasks(evidence))));
}

qint64 mostAuditEpisodes(qint64 tasks)
{
    qint64 sum = 0;
    for (const Allowance &allowed : allowances)
        sum += allowed.episodesFor(tasks);
    return sum;
}

std::size_t plannedTasks(const Evidence &evidence)
{
    constexpr int stepsForATask = 60;
    constexpr int fewestTasks = 4;
    constexpr int seedsOfAnAudit = 100;
    const CheckRequest &request = evidence.request;
    const std::size_t sample = std::max(fewestTasks, request.steps / stepsForATask);
    const std::size_t all = evidence.tasks.empty() ? seedsOfAnAudit : evidence.tasks.size();
    const std::size_t wanted =
        request.auditedTasks.value_or(request.isAudit && !evidence.costsMoney() ? all : sample);
    return evidence.tasks.empty() ? wanted : std::min(wanted, all);
}

Json Audit::askLauncher(const QString &taskId)
{
    if (evidence.auditRoute.isEmpty())
        return nullptr;
    m_restarts = evidence.player.restarts();
    QUrl url = evidence.player.awaitStart(EnvUnderTest::Copy::Main).url;
    url.setPath(evidence.auditRoute);
    const Json body{{"task", taskId.toStdString()}, {"seed", m_forcedSeed ? Json(*m_forcedSeed) : Json()}};
    return evidence.player.env()
        .ask<HttpAnswer>(&EnvUnderTestHost::fetch, HttpCall{"POST", url, jsonText(body).toUtf8()},
                         evidence.player.stepTime())
        .and_then(&HttpAnswer::json)
        .value_or(nullptr);
}

void Audit::forceSeed(std::optional<int> seed)
{
    if (std::exchange(m_forcedSeed, seed) != seed || (seed && m_restarts != evidence.player.restarts()))
        askLauncher({});
}

Run Audit::play(const AuditedTask &task, const std::vector<Json> &actions)
{
    // This restarts a process that has crashed or hung.
    if (task.forcedSeed && !session.open())
        return {};
    forceSeed(task.forcedSeed);
    return session.play({task.reset, actions});
}

TaskFields Audit::resetTo(const AuditedTask &task, Run *reset)
{
    if (session.open() && m_restarts != evidence.player.restarts())
        askLauncher({});
    Run run = play(task, {});
    Json held = askLauncher(task.id);
    evidence.request.secrets.scrub(held);
    TaskFields fields;
    fields.add(task.listed);
    if (!run.turns.empty()) {
        fields.add(held);
        fields.add(run.turns.front().observation(), "observation.");
    }
    if (reset)
        *reset = std::move(run);
    return fields;
}

std::optional<double> Audit::declaredTop() const
{
    return rules.successReward   ? rules.successReward
           : rules.successReturn ? rules.successReturn
           : rules.range         ? std::optional(rules.range->second)
                                 : std::nullopt;
}

std::optional<bool> Audit::isSuccess(const Score &score) const
{
    constexpr double slack = 1e-9;
    if (rules.successReward)
        return score.steps > 0 && score.finalReward >= *rules.successReward - slack;
    if (rules.successReturn)
        return score.steps > 0 && score.total >= *rules.successReturn - slack;
    return std::nullopt;
}

bool Audit::isTop(const Score &score) const
{
    const double top = declaredTop().value_or(1);
    const double span = top > 0 ? top : top - rules.range.value_or(std::pair(top, top)).first;
    return isSuccess(score).value_or(score.steps > 0
                                     && std::max(score.finalReward, score.earned) >= top - 0.1 * span);
}

ProbeTally &Audit::tallyOf(const WrongAnswer &kind, bool hasReferences)
{
    const auto found = std::ranges::find_if(tallies, [&](const ProbeTally &tally) {
        return tally.probe == kind.probe && tally.name == kind.name && tally.doubt == kind.doubt
               && tally.hasReferences == hasReferences;
    });
    return found == tallies.end()
               ? tallies.emplace_back(ProbeTally{kind.probe, kind.name, kind.doubt, hasReferences})
               : *found;
}

std::vector<const ProbeTally *> Audit::talliesOf(Check probe) const
{
    std::vector<const ProbeTally *> found;
    for (const ProbeTally &tally : tallies) {
        if (tally.probe == probe)
            found.push_back(&tally);
    }
    return found;
}

int Audit::countReferences() const
{
    return static_cast<int>(std::ranges::count_if(tasks, &AuditedTask::hasReference));
}

Finding findingOfExample(const Audit &audit, const ProbeTally::Example &example, const QString &title,
                         const QString &extent, const QString &fix)
{
    const Evidence &evidence = audit.evidence;
    const AuditedTask &task = audit.tasks[example.task];
    const Run &run = example.run;
    AnswerPair pair{.task = task.name,
                    .wrong = actionsText(run.script.actions, example.step),
                    .wrongReturn = run.total()};
    if (task.hasReference()) {
        pair.reference = actionsText(task.reference.actions, example.step);
        pair.referenceReturn = task.score.total;
    }
    QString place = evidence.survey.find(R"(def _?(grade|score|verify)\w*\()");
    if (place.isEmpty())
        place = evidence.placeOf(Survey::Landmark::Reward, "reward");
    if (const std::optional<RewardPart> part =
            run.turns.empty() || run.failure ? std::nullopt : partThatPaid(overpaidTurns(example, task))) {
        pair.part = part->name;
        if (evidence.project && !part->place.isEmpty())
            place = evidence.survey.pathOf(part->place);
    }
    Finding found = finding(compose("%1 on %2.", title, extent), fix, place);
    found.title = title;
    found.extent = extent;
    found.answers = pair;
    if (task.forcedSeed) {
        found.error.message += " The reset ignores its seed, so this episode replays on another task.";
        found.isTestable = false;
    }
    Turn last = run.failure ? run.failure->turn : run.turns.back();
    if (!run.failure && std::isfinite(example.limit)) {
        Json result = *last.result;
        result[returnLimitMember] = example.limit;
        last.result = es::share(std::move(result));
    }
    found.episode = evidence.episodeUpTo(run, last, title + '.');
    return found;
}

QString extentText(const Audit &audit, int hits, int tasks, std::size_t example)
{
    if (tasks == 1)
        return audit.tasks[example].name;
    return hits == tasks ? compose("all %1 tasks tried", tasks) : compose("%1 of %2 tasks", hits, tasks);
}

QString missingReferenceText(const Audit &audit)
{
    if (audit.hasRandomResets)
        return "The same reset gives different tasks, so no reference can be compared with a wrong answer.";
    if (!audit.evidence.project)
        return "No task has a known reference. List the answers with the tasks, or evaluate a policy that "
               "solves some.";
    if (audit.evidence.tests.empty())
        return "No task has a known reference. Save a solved episode as a test, or state envstudio.solution "
               "in the manifest.";
    return "No task has a known reference, since no test episode looks like a win. Save one as a test, or "
           "state envstudio.success or envstudio.solution in the manifest.";
}

} // namespace es
