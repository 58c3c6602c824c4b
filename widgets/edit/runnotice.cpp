#include "runnotice.h"

#include "core/base/text.h"
#include "core/runner/runsetup.h"
#include "core/studio/trustterms.h"

namespace es {

RunNotice::RunNotice(Workspace &workspace, const ProjectCommands &commands, bool isNarrow)
    : Notice(tr("Project status")),
      m_workspace(workspace),
      m_trust(ui::button(commands.trust(), tr("Trust and run"))),
      m_pass(ui::button(commands.passSecret(), tr("Pass it"))),
      m_withhold(ui::button(commands.withholdSecret(), tr("Withhold it"))),
      m_cancel(ui::button(commands.cancelStart(), tr("Cancel"))),
      m_show(ui::button(commands.showProblem(), isNarrow ? tr("Go there") : tr("Show in the editor"))),
      m_settings(ui::button(commands.runSettings(), tr("Run settings"))),
      m_retry(ui::button(commands.reload(), tr("Try again")))
{
    if (isNarrow) {
        addButtonsBelow({m_trust, m_pass, m_withhold, m_cancel, m_show, m_settings, m_retry});
    } else {
        for (QPushButton *button : {m_trust, m_pass, m_withhold, m_cancel, m_show, m_settings, m_retry})
            addButton(button);
    }
    m_patience.setSingleShot(true);
    m_patience.setInterval(std::chrono::milliseconds(500));
    m_patience.callOnTimeout(this, &RunNotice::refresh);
    connect(&workspace, &Workspace::changed, this, &RunNotice::refresh);
    connect(&workspace.problems(), &ProblemList::changed, this, &RunNotice::refresh);
    connect(&workspace.log(), &RunLog::changed, this, [this] {
        if (m_wasStarting)
            refresh();
    });
    refresh();
}

void RunNotice::refresh()
{
    const Workspace::Status status = m_workspace.status();
    const bool isStarting = m_workspace.host().isStarting();
    if (!std::exchange(m_wasStarting, isStarting) && isStarting)
        m_patience.start();
    const std::optional<Target> &target = m_workspace.target();
    const ProblemList::Entry *latest = m_workspace.problems().lastError();
    std::optional<Error> error = m_workspace.problem() ? m_workspace.problem()
                                 : latest              ? std::optional(latest->error)
                                                       : std::nullopt;
    if (!target || !target->isEditable() || isStarting || !m_workspace.host().undecidedSecrets().empty())
        error.reset();
    const bool hasLine = error && latest && latest->line() > 0;
    m_trust->setVisible(status == Workspace::Status::Untrusted);
    const std::vector<SecretNeed> &undecided = m_workspace.host().undecidedSecrets();
    const bool asksAboutSecret = !undecided.empty() && !isStarting;
    const bool lacksSecret = asksAboutSecret && !undecided.front().isSet;
    m_pass->setVisible(asksAboutSecret && !lacksSecret);
    m_withhold->setVisible(asksAboutSecret);
    m_cancel->setVisible(isStarting);
    m_show->setVisible(hasLine);
    m_retry->setVisible(error && m_workspace.problem());
    m_settings->setVisible(m_settings->isEnabled()
                           && (status == Workspace::Status::Untrusted || lacksSecret || (error && !hasLine)));

    if (status == Workspace::Status::Untrusted) {
        display(ui::Tone::Warning,
                m_workspace.project()->hasCode() ? tr("None of this project's code has run.")
                                                 : tr("This project's browser has not started."),
                trustTerms(m_workspace));
    } else if (asksAboutSecret) {
        display(ui::Tone::Warning, needSentences({undecided.front()}),
                tr("It runs without that key for now, and nothing is scored until you decide."));
    } else if (isStarting && !m_patience.isActive()) {
        const std::deque<RunLog::Line> &lines = m_workspace.log().lines();
        display(ui::Tone::Quiet, m_workspace.host().activity() + "…",
                lines.empty() ? QString() : shortened(lines.back().text.simplified(), 40));
    } else {
        const std::optional<PlaySession::Resume> played = m_workspace.play().lastPlayed(false);
        if (error)
            error->place = ui::placeWithin(error->place, target->location);
        if (error && error->hint.isEmpty() && played && played->lastTurn > 0
            && m_workspace.replaysAfterSave())
            error->hint = tr("The next save replays your %1, unless you play on.")
                              .arg(counted(played->lastTurn, "step"));
        display(error);
    }
    emit refreshed();
}

} // namespace es
