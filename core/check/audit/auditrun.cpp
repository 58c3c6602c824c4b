#include "auditrun.h"

#include "core/base/text.h"

namespace es {

bool mayProbe(const Evidence &evidence, const CheckQuestion &ask)
{
    const CheckRequest &request = evidence.request;
    const bool isReplayOff = evidence.project && !request.replays.value_or(evidence.project->allowsReplay);
    const QString reason =
        evidence.declared.isJudged ? "A model judges this environment's episodes, which costs money."
        : evidence.costsMoney()    ? "The environment runs on a server, where episodes may cost money."
        : isReplayOff              ? "Replay is off for this project."
                                   : QString();
    const auto tasks = static_cast<qint64>(plannedTasks(evidence));
    const QString question = compose("%1 The probes play up to %2 on %3.", reason,
                                     counted(mostAuditEpisodes(tasks), "episode"), counted(tasks, "task"));
    if (reason.isEmpty() || request.probes || (evidence.costsMoney() ? ask(question) : request.isAudit)) {
        if (evidence.costsMoney())
            evidence.builder.report().notes << question;
        return true;
    }
    for (const CheckInfo &info : allChecks()) {
        if (info.stage == CheckStage::Audit)
            evidence.builder.skip({info.check},
                                  reason + " Ask for the probes with an audit, or with --probes.");
    }
    return false;
}

void runAudit(Evidence &evidence, const Audit::Progress &announce, const std::function<void(Audit &)> &check)
{
    // Probes that were agreed to are all played, and do not use up the time of the other checks.
    const QDeadlineTimer before = evidence.deadline;
    const qint64 left = before.remainingTime();
    const bool hasOwnTime = evidence.costsMoney() || evidence.request.auditedTasks;
    if (hasOwnTime)
        evidence.deadline = QDeadlineTimer::Forever;
    QDeadlineTimer quiet;
    Audit audit(evidence, [&](const QString &activity) {
        if (quiet.hasExpired()) {
            announce(activity);
            quiet.setRemainingTime(250);
        }
    });
    announce("Looking for the references");
    findReferences(audit);
    playProbes(audit);
    const bool hasProbed = audit.probedTasks > 0 || !evidence.isOutOfTime();
    audit.begin(AuditPart::Checks);
    if (hasProbed)
        check(audit);
    evidence.deadline = hasOwnTime ? QDeadlineTimer(left) : before;
}

} // namespace es
