#include "regradereport.h"

#include "runreport.h"

#include "core/base/text.h"

namespace es {

QString movedPartText(const Outcome &before, const Outcome &after)
{
    QString text;
    double largest = 0;
    for (const Outcome *outcome : {&after, &before}) {
        for (const auto &part : outcome->parts) {
            const double was = before.partScore(part.first);
            const double is = after.partScore(part.first);
            // A part that now runs or is skipped has moved least. Of equal moves the later, deeper part is
            // the cause.
            const double move =
                std::isnan(is - was) ? std::numeric_limits<double>::min() : std::abs(is - was);
            if (move > 0 && move >= largest) {
                largest = move;
                text = compose("%1 %2 → %3", part.first, scoreText(was), scoreText(is));
            }
        }
    }
    return text;
}

RegradeReport RegradeReport::of(const EvalRun &original, const EvalRun &regraded)
{
    const std::optional<SuccessRule> ruleBefore = successRuleOf(original);
    const std::optional<SuccessRule> ruleAfter = successRuleOf(regraded);
    RegradeReport report;
    regraded.forEachOutcome([&](const Outcome &now) {
        const Outcome *then = original.find(now.episode);
        if (!then)
            return;
        ++report.episodes;
        report.diverged += now.hasDiverged ? 1 : 0;
        // An environment's error is no verdict.
        const bool fails = now.end == Outcome::End::Error && !now.isPolicyFailure;
        const bool wasSolved = ruleAfter && then->isSuccess(ruleBefore);
        const Change change{now.episode, then->isScored() ? then->total : noNumber,
                            now.isScored() ? now.total : noNumber, wasSolved,
                            fails ? wasSolved : ruleBefore && now.isSuccess(ruleAfter)};
        report.newErrors += fails && then->end != Outcome::End::Error ? 1 : 0;
        report.nowSolved += change.isSolved && !change.wasSolved ? 1 : 0;
        report.noLongerSolved += change.wasSolved && !change.isSolved ? 1 : 0;
        if (change.wasSolved != change.isSolved
            || (change.before != change.after && (then->isScored() || now.isScored())))
            report.changes.push_back(change);
    });
    std::ranges::stable_partition(report.changes,
                                  [](const Change &each) { return each.wasSolved != each.isSolved; });
    return report;
}

QString RegradeReport::summary() const
{
    QStringList sentences{compose("Regraded %1, and %2 changed.", counted(episodes, "episode"),
                                  changes.empty() ? QString("none") : toQString(changes.size()))};
    if (newErrors > 0)
        sentences << compose("The environment now fails in %1.", newErrors);
    if (noLongerSolved > 0)
        sentences << compose("%1 went from solved to not solved.", noLongerSolved);
    if (nowSolved > 0)
        sentences << compose("%1 went from not solved to solved.", nowSolved);
    return sentences.join(' ');
}

} // namespace es
