#include "playchecks.h"
#include "repeater.h"

namespace es {

void checkRepeats(Evidence &evidence, const std::function<void()> &meanwhile)
{
    Ledger &ledger = evidence.ledger;
    const auto isOpen = [&](Check check) {
        return !evidence.isOutOfTime() && ledger.wants(check) && !ledger.hasFailed(check);
    };
    Repeater repeater(evidence);
    if (repeater.isNoisy)
        ledger.skip({Check::SeedControl, Check::Determinism, Check::ProcessDeterminism},
                    "The manifest says that it is not deterministic.");
    else
        checkReplays(repeater);
    if (isOpen(Check::EpisodeIsolation))
        checkLeftovers(repeater);
    if (isOpen(Check::SessionIsolation))
        checkSessions(repeater);
    meanwhile();
    checkOtherProcess(repeater);
}

} // namespace es
