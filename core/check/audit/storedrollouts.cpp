#include "audit.h"

#include "core/base/text.h"
#include "core/eval/runepisodes.h"

namespace es {

std::vector<Script> bestStoredRollouts(const CheckRequest &request, std::size_t most)
{
    constexpr int mostRuns = 5;
    std::vector<Script> scripts;
    int runs = 0;
    for (const QString &folder :
         RunHeader::foldersIn(request.runLibrary.value_or(RunHeader::defaultLibrary()))) {
        const Result<RunHeader> header = RunHeader::read(folder);
        if (!header || header->environment.target != request.target.text())
            continue;
        const Result<SharedRun> run = EvalRun::open(folder);
        if (!run)
            continue;
        std::map<qint64, const Outcome *> bestOfTask;
        for (const Outcome &outcome : (*run)->outcomes()) {
            if (outcome.end != Outcome::End::Done || !outcome.isScored() || !(outcome.finalReward > 0))
                continue;
            const Outcome *&best = bestOfTask[outcome.episode / header->settings.rollouts];
            best = best && best->total >= outcome.total ? best : &outcome;
        }
        auto ranked =
            mapped<std::vector<const Outcome *>>(bestOfTask, [](const auto &best) { return best.second; });
        std::ranges::stable_sort(ranked, std::greater(), &Outcome::finalReward);
        ranked.resize(std::min(ranked.size(), most));
        RunEpisodes episodes(**run, request.builtIns);
        for (const Outcome *outcome : ranked) {
            const Result<SharedEpisode> episode = episodes.read(*outcome, RunEpisodes::States::Skipped);
            if (!episode || (*episode)->isEmpty())
                continue;
            Script &script = scripts.emplace_back(Script{(*episode)->turnWithoutState(0).input});
            for (int step = 1; step < (*episode)->turnCount(); ++step)
                script.actions.push_back((*episode)->turnWithoutState(step).input);
        }
        if (++runs == mostRuns)
            break;
    }
    return scripts;
}

} // namespace es
