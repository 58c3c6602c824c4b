#include "core/check/playchecks.h"

#include "core/base/text.h"
#include "core/shapes/moves.h"

namespace es {
namespace {

constexpr std::size_t mostMoves = 1000;

/// Many environments say no with an observation.
bool callsItIllegal(const Turn &turn)
{
    static const QRegularExpression refusal(
        R"((?i)\b((illegal|invalid) (move|action)|(move|action)\b.{0,40}\bnot (legal|valid|allowed))\b)");
    return std::ranges::any_of(
        std::array{"error", "message", "feedback", "last_action_error"},
        [&](const char *name) { return textOf(member(turn.observation(), name)).contains(refusal); });
}

/// The first turn of the run that refuses an action which was listed.
std::optional<Turn> refusedLegalAction(const Run &run, const Schema &schema)
{
    std::size_t taken = 0;
    for (const Json &action : run.script.actions) {
        const Turn &before = run.turns[taken];
        const bool isTaken = taken + 1 < run.turns.size() && run.turns[taken + 1].input == action;
        taken += isTaken ? 1 : 0;
        // Another check reports a failure that ended the run. An error message may be left from an earlier
        // step.
        if (isTaken ? !callsItIllegal(run.turns[taken]) || callsItIllegal(before) : run.failure.has_value())
            continue;
        const auto isIt = [&](const LegalMove &move) { return sameJson(move.fields, action); };
        if (std::ranges::any_of(legalMovesOf(before.observation(), schema, mostMoves), isIt))
            return isTaken ? run.turns[taken] : Turn{before.step + 1, action};
    }
    return std::nullopt;
}

} // namespace

void checkLegalActions(Evidence &evidence)
{
    const SchemaDocument schema =
        SchemaDocument::compileOrOpen(member(evidence.player.description().schemas, "action"));
    for (const Run &run : evidence.runs) {
        if (const std::optional<Turn> refused = refusedLegalAction(run, schema.root())) {
            Finding found = finding(compose("Step %1 refuses %2, which the observation lists as legal.",
                                            refused->step, shortened(jsonText(refused->input), 120)),
                                    "List only the actions that the step takes.",
                                    evidence.placeOf(Survey::Landmark::Step, "step"));
            found.episode = evidence.episodeUpTo(run, *refused, found.error.message);
            return evidence.builder.fail(Check::Step, found);
        }
    }
}

} // namespace es
