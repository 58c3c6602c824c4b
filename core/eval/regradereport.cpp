#include "regradereport.h"

#include "runreport.h"

#include "core/base/text.h"

namespace es {

QString movedPartText(const Outcome &before, const Outcome &after)
{
    constexpr qsizetype mostNamed = 3;
    std::vector<std::string> moved;
    std::vector<std::string> switched;
    for (const Outcome *outcome : {&after, &before}) {
        for (const auto &[path, score] : outcome->parts) {
            const double move = after.partScore(path) - before.partScore(path);
            std::vector<std::string> &kind = std::isnan(move) ? switched : moved;
            if (move != 0 && std::ranges::count(kind, path) == 0)
                kind.push_back(path);
        }
    }
    // A part that now runs or is skipped only follows from one that moved, as does a part from its children.
    // The weights are not stored, so no other part can be ruled out.
    const std::vector<std::string> &paths = moved.empty() ? switched : moved;
    QStringList texts;
    for (const std::string &path : paths) {
        if (std::ranges::none_of(paths,
                                 [&](const std::string &each) { return each.starts_with(path + '.'); }))
            texts << compose("%1 %2 → %3", path, scoreText(before.partScore(path)),
                             scoreText(after.partScore(path)));
    }
    return texts.mid(0, mostNamed).join(", ") + (texts.size() > mostNamed ? ", …" : "");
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
