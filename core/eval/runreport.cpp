#include "runreport.h"

#include "resettasks.h"

#include "core/base/text.h"
#include "core/episode/csvexport.h"

namespace es {

namespace {

QString capitalised(const QString &text)
{
    return text.left(1).toUpper() + text.mid(1);
}

QString missingTaskCaution(const Json &schemas)
{
    const ResetTasks tasks = ResetTasks::of(schemas);
    QStringList names;
    for (const Json &task : tasks.choices) {
        if (!task.is_null())
            names.append(plainText(task));
    }
    const QString caution =
        R"(With no task there is no goal to reach. Give the reset one, as {"task_name": NAME}.)";
    return names.isEmpty() ? caution
                           : compose("%1 The tasks: %2.", caution, shortened(names.join(", "), 300));
}

} // namespace

QString scoreText(double number)
{
    if (std::isnan(number))
        return "–";
    const double size = std::abs(number);
    if (size != 0 && (size < 0.01 || size >= 1e9))
        return QString::number(number, 'g', 3);
    return QString::number(number + 0.0, 'f', size >= 1000 ? 1 : 3);
}

QString percentText(double share)
{
    if (std::isnan(share))
        return "–";
    if (share == 0 || share == 1 || (share >= 0.01 && share <= 0.99))
        return QString::number(100 * share, 'f', 0) + '%';
    return share < 0.001 ? "<0.1%" : share > 0.999 ? ">99.9%" : QString::number(100 * share, 'f', 1) + '%';
}

QString intervalText(const Estimate &estimate, QString (*format)(double))
{
    if (std::isnan(estimate.low))
        return "too few for an interval";
    return compose("95%: %1 to %2", format(estimate.low), format(estimate.high));
}

QString intervalText(const Scores &scores, const Estimate &estimate, QString (*format)(double))
{
    return scores.distinct == 1 && scores.returns.size() > 1 ? "1 distinct episode, so no interval"
                                                             : intervalText(estimate, format);
}

QString rewardFaultsText(const Scores &scores)
{
    QStringList parts;
    if (scores.unscored > 0)
        parts.append(compose("%1 unscored", scores.unscored));
    if (scores.outOfRange > 0)
        parts.append(compose("%1 out of range", scores.outOfRange));
    return parts.join(", ");
}

QString endText(const Outcome &outcome)
{
    constexpr std::array texts{"Done", "Cut off", "Stopped", "Error", "Abandoned"};
    return outcome.isPolicyFailure                      ? "Failed"
           : outcome.isFinished() && outcome.isUnscored ? "Unscored"
           : outcome.isTruncated                        ? "Truncated"
                                                        : texts.at(static_cast<std::size_t>(outcome.end));
}

QString storedErrorsText(const RunHeader &header)
{
    const auto count = [&](const char *name) {
        const Json &stored = member(header.scores, name);
        return stored.is_number_integer() ? stored.get<qint64>() : 0;
    };
    QStringList parts{count("errors") > 0 ? counted(count("errors"), "error") : QString(),
                      rewardFaultsText({.unscored = count("unscored"), .outOfRange = count("out_of_range")})};
    parts.removeAll(QString());
    return parts.join(", ");
}

QString storedScoreText(const RunHeader &header)
{
    if (header.scores.is_null())
        return "unfinished";
    const auto number = [&](const char *name) {
        return numberOf(member(header.scores, name)).value_or(noNumber);
    };
    const double reach = number("ci95_high") - number("mean_return");
    const QString errors = storedErrorsText(header);
    return compose(
        "%1%2, %3%4%5", scoreText(number("mean_return")),
        std::isnan(reach) ? QString() : " ± " + scoreText(reach),
        member(header.scores, "complete") == true ? QString()
                                                  : plainText(member(header.scores, "episodes")) + " of ",
        counted(header.settings.episodes, "episode"), errors.isEmpty() ? QString() : ", " + errors);
}

QStringList cautionsOf(const EvalRun &run, const Scores &scores)
{
    constexpr qint64 fewEpisodes = 30;
    QStringList cautions = run.header().warnings;
    const auto addExample = [&](const auto &fits, const auto &sentence) {
        if (const auto found = std::ranges::find_if(run.outcomes(), fits); found != run.outcomes().end())
            cautions.append(sentence(*found, run.settings().captionOf(found->episode)));
    };
    addExample(
        [](const Outcome &each) { return !std::isnan(each.outOfRange); },
        [&](const Outcome &first, const QString &where) {
            const auto [least, most] = run.header().rewards.range.value_or(std::pair(noNumber, noNumber));
            return compose("%1 had a reward outside the declared range of %2 to %3, and is not clipped. "
                           "%4 had %5.",
                           counted(scores.outOfRange, "episode"), least, most, capitalised(where),
                           first.outOfRange);
        });
    addExample([](const Outcome &each) { return each.isFinished() && each.isUnscored; },
               [&](const Outcome &, const QString &where) {
                   return compose("The mean leaves out %1 whose reward is null or NaN, such as %2.",
                                  counted(scores.unscored, "unscored episode"), where);
               });
    addExample([](const Outcome &each) { return each.end == Outcome::End::Error && !each.isPolicyFailure; },
               [&](const Outcome &first, const QString &where) {
                   return compose("The mean leaves out %1 with an error. %2: %3",
                                  counted(scores.errors - scores.policyFailures, "episode"),
                                  capitalised(where), shortened(first.error, 300));
               });
    addExample(std::mem_fn(&Outcome::isPolicyFailure), [&](const Outcome &first, const QString &where) {
        return compose(
            "The policy failed in %1, and none of those scores above the worst finished one.%2 %3: %4",
            counted(scores.policyFailures, "episode"),
            std::isnan(scores.returnOf(first))
                ? QString()
                : compose(" The first counts as %1%2.", scoreText(scores.returnOf(first)),
                          run.header().rewards.range
                                  && run.header().rewards.range->first == scores.returnOf(first)
                              ? ", the lowest reward that the manifest declares"
                              : ""),
            capitalised(where), shortened(first.error, 300));
    });
    const auto isLoss = [](const Outcome &each) { return each.end == Outcome::End::Done && each.total < 0; };
    if (std::ranges::any_of(run.outcomes(), isLoss))
        addExample(
            [](const Outcome &each) {
                return each.end == Outcome::End::Stopped && std::isnan(each.finalReward);
            },
            [](const Outcome &, const QString &where) {
                return compose("Giving up pays better than losing: the policy stopped before any reward, as "
                               "on %1, and that counts as 0.",
                               where);
            });
    const auto hadReward = [](const Outcome &each) { return !std::isnan(each.finalReward); };
    if (scores.steps > 0 && !scores.returns.empty() && std::ranges::none_of(run.outcomes(), hadReward))
        cautions.append(
            "No step gave a reward, so every return is 0. A Python server sends NaN as no reward.");
    if (lacksPageTask(run.header().environment.description.schemas, run.settings().resetOf(0)))
        cautions.append(missingTaskCaution(run.header().environment.description.schemas));
    if (const qint64 diverged = std::ranges::count(run.outcomes(), true, &Outcome::hasDiverged); diverged > 0)
        addExample(std::mem_fn(&Outcome::hasDiverged), [&](const Outcome &, const QString &where) {
            return compose(
                "In %1, such as %2, an observation has changed, so the policy might have acted otherwise.",
                counted(diverged, "episode"), where);
        });
    if (const qint64 fewer = std::ranges::count_if(
            scores.tasks.all, [&](const TaskScore &task) { return task.trials < run.settings().rollouts; });
        fewer > 0 && run.settings().rollouts > 1 && scores.isComplete && scores.successRule)
        cautions.append(compose("pass@%1 leaves out %2 with an unscored rollout.", run.settings().rollouts,
                                counted(fewer, "task")));
    if (run.damagedLines() > 0 && !run.isComplete())
        cautions.append(compose("%1 of episodes.jsonl cannot be read.", counted(run.damagedLines(), "line")));
    if (scores.meanReturn.standardError == 0 && std::ssize(scores.returns) < fewEpisodes
        && scores.episodes >= run.settings().episodes && run.settings().policy.isModel())
        cautions.append(
            "These few episodes all gave the same return, so its interval is too narrow to trust.");
    return cautions;
}

QString evalResultText(const EvalRun &run, const Scores &scores)
{
    return jsonText(run.header().config().resultWith(scores.toJson()), 2);
}

void writeRunCsv(const EvalRun &run, const ByteSink &write)
{
    const RunSettings &settings = run.settings();
    QString headings = "episode,seed,end,return,final_reward,steps,success,unusable_answers,input_tokens,"
                       "output_tokens,ms,error";
    if (settings.isByTask())
        headings += ",task,rollout";
    for (const std::string &path : run.partPaths())
        headings += ',' + csvCell(toQString("part." + path));
    write("\xEF\xBB\xBF" + headings.toUtf8() + "\r\n");
    const Scores scores = Scores::of(run);
    const auto number = [](double value) { return std::isnan(value) ? QString() : toQString(value); };
    run.forEachOutcome([&](const Outcome &outcome) {
        // Each return is what the mean counts, so that a spreadsheet's average is ours.
        QStringList cells{toQString(outcome.episode),
                          toQString(run.settings().seedOf(outcome.episode)),
                          outcome.endName(),
                          number(scores.returnOf(outcome)),
                          number(outcome.isUnscored ? noNumber : outcome.finalReward),
                          toQString(outcome.steps),
                          !scores.successRule || (outcome.isFinished() && outcome.isUnscored) ? ""
                          : outcome.isSuccess(scores.successRule)                             ? "true"
                                                                                              : "false",
                          toQString(outcome.invalid),
                          toQString(outcome.tokens.input),
                          toQString(outcome.tokens.output),
                          QString::number(outcome.milliseconds, 'f', 3),
                          outcome.error.isEmpty() ? QString() : csvCell(outcome.error)};
        if (settings.isByTask())
            cells << csvCell(settings.taskOf(outcome.episode).id)
                  << toQString(outcome.episode % settings.rollouts);
        for (const std::string &path : run.partPaths())
            cells << number(outcome.partScore(path));
        write(cells.join(',').toUtf8() + "\r\n");
    });
}

} // namespace es
