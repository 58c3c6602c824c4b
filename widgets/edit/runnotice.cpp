#include "runnotice.h"

#include "core/base/text.h"
#include "core/runner/runsetup.h"
#include "core/studio/target/trustterms.h"

namespace es {

RunNotice::RunNotice(OpenTarget &openTarget, const ProjectCommands &commands, bool isNarrow)
    : Notice(tr("Project status")),
      m_openTarget(openTarget),
      m_trust(ui::button(commands.trust(), tr("Trust and run"))),
      m_pass(ui::button(commands.passSecret(), tr("Pass the key"))),
      m_withhold(ui::button(commands.withholdSecret(), tr("Withhold the key"))),
      m_cancel(ui::button(commands.cancelStart(), tr("Cancel"))),
      m_show(ui::button(commands.showProblem(), isNarrow ? tr("Go there") : tr("Show in the editor"))),
      m_convert(ui::button(commands.convertToUtf8(), tr("Convert to UTF-8"))),
      m_image(ui::button(commands.runImage(), tr("Run its image"))),
      m_settings(ui::button(commands.runSettings(), tr("Run settings"))),
      m_retry(ui::button(commands.reload(), tr("Try again")))
{
    if (isNarrow) {
        addButtonsBelow(
            {m_trust, m_pass, m_withhold, m_cancel, m_show, m_convert, m_image, m_settings, m_retry});
    } else {
        for (QPushButton *button :
             {m_trust, m_pass, m_withhold, m_cancel, m_show, m_convert, m_image, m_settings, m_retry})
            addButton(button);
    }
    ui::connectEach(&openTarget, this, &RunNotice::refresh, &OpenTarget::statusChanged,
                    &OpenTarget::activityChanged, &OpenTarget::problemChanged, &OpenTarget::projectChanged);
    connect(&openTarget.play(), &PlayModel::statusChanged, this, &RunNotice::refresh);
    connect(&openTarget.problems(), &ProblemList::changed, this, &RunNotice::refresh);
    connect(&openTarget.log(), &RunLog::changed, this, [this] {
        if (m_wasStarting)
            refresh();
    });
    refresh();
}

void RunNotice::refresh()
{
    const OpenTarget::Status status = m_openTarget.status();
    const bool isStarting = m_openTarget.host().isStarting();
    if (!std::exchange(m_wasStarting, isStarting) && isStarting)
        m_delay.start();
    const std::optional<Target> &target = m_openTarget.target();
    const ProblemList::Entry *latest = m_openTarget.problems().lastError();
    std::optional<Error> error = m_openTarget.problem()      ? m_openTarget.problem()
                                 : latest && !latest->isPast ? std::optional(latest->error)
                                                             : std::nullopt;
    if (!target || !target->isEditable() || isStarting || !m_openTarget.host().undecidedSecrets().empty())
        error.reset();
    const bool hasLine = error && latest && latest->line() > 0;
    m_trust->setVisible(status == OpenTarget::Status::Untrusted);
    const std::vector<SecretNeed> &undecided = m_openTarget.host().undecidedSecrets();
    const bool asksAboutSecret = !undecided.empty() && !isStarting;
    const bool lacksSecret = asksAboutSecret && !undecided.front().isSet;
    m_pass->setVisible(asksAboutSecret && !lacksSecret);
    m_withhold->setVisible(asksAboutSecret);
    m_cancel->setVisible(isStarting);
    m_show->setVisible(hasLine);
    m_convert->setVisible(error && m_openTarget.canConvertToUtf8());
    m_image->setVisible(error && m_image->isEnabled());
    m_retry->setVisible(error && m_openTarget.problem() && m_convert->isHidden());
    m_settings->setVisible(
        m_settings->isEnabled()
        && (status == OpenTarget::Status::Untrusted || lacksSecret || (error && !hasLine)));

    if (status == OpenTarget::Status::Untrusted) {
        display(ui::Tone::Warning,
                m_openTarget.project()->hasCode() ? tr("None of this project's code has run.")
                                                  : tr("This project's browser has not started."),
                trustTerms(m_openTarget));
    } else if (asksAboutSecret) {
        display(ui::Tone::Warning, needSentences({undecided.front()}),
                tr("It runs without that key for now, and nothing is scored until you decide."));
    } else if (isStarting && !m_delay.isActive()) {
        const std::deque<RunLog::Line> &lines = m_openTarget.log().lines();
        display(ui::Tone::Quiet, m_openTarget.host().activity() + "…",
                lines.empty() ? QString() : shortened(lines.back().text.simplified(), 40));
    } else {
        const std::optional<PlayModel::Resume> played = m_openTarget.play().lastPlayed(false);
        if (error)
            error->place = ui::placeWithin(error->place, target->location);
        if (error && error->hint.isEmpty() && played && played->lastTurn > 0
            && m_openTarget.replaysAfterSave())
            error->hint = tr("The next save replays your %1, unless you play on.")
                              .arg(counted(played->lastTurn, "step"));
        display(error);
    }
    emit refreshed();
}

} // namespace es
