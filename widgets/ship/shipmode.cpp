#include "shipmode.h"

#include "deploydialog.h"
#include "destinationpanel.h"
#include "planview.h"
#include "snippetview.h"
#include "stagelist.h"

#include "core/base/text.h"
#include "widgets/hub/signindialog.h"

#include <QDesktopServices>
#include <QScrollBar>

namespace es {

ShipMode::ShipMode(Studio &studio, Commands &commands, QAction *newProject)
    : m_studio(studio),
      m_shipping(studio.ship),
      m_cancel(commands.add(this, CommandGroup::Ship, tr("Cancel shipping"), QKeySequence("Ctrl+."),
                            [this] { m_shipping.cancel(); })),
      m_copy(commands.add(this, CommandGroup::Ship, tr("Copy shipping as an envctl command"), {},
                          [this] { copyCommand(); })),
      m_playShipped(
          commands.add(this, CommandGroup::Ship, tr("Play what was shipped"), {}, [this] { playShipped(); })),
      m_openLink(
          commands.add(this, CommandGroup::Ship, tr("Open what was shipped on the Hub"), {},
                       [this] { QDesktopServices::openUrl(m_shipping.job()->shipped().links.first()); })),
      m_copyCode(commands.add(this, CommandGroup::Ship, tr("Copy the client code for what was shipped"), {},
                              [this] {
                                  ui::copyText(m_snippets->code());
                                  emit announced(tr("Copied the client code"));
                              })),
      m_approve(commands.add(this, CommandGroup::Ship, tr("Continue shipping"), {},
                             [this] { m_shipping.approve(); })),
      m_showFindings(commands.add(this, CommandGroup::Ship, tr("Show what Check found before shipping"), {},
                                  [this] { emit findingsWanted(); })),
      m_return(commands.add(this, CommandGroup::Ship, tr("Return to the last project"), {},
                            [this] { m_studio.opener.open(m_shipping.lastProject()); })),
      m_deploy(commands.add(this, CommandGroup::Ship, tr("Deploy an image as replicas, or take them down…"),
                            {}, [this] { openDeployDialog(); })),
      m_startButton(
          ui::button(tr("Start"), tr("Carry out the plan, stage by stage (Ctrl+Shift+S)"), "primary")),
      m_cancelButton(ui::button(m_cancel, tr("Cancel"))),
      m_approveButton(ui::button(m_approve, tr("Continue"))),
      m_destination(new DestinationPanel(studio.ship)),
      m_summary(ui::paragraph()),
      m_progressHeading(ui::heading({})),
      m_stages(new StageList),
      m_outcome(new Notice(tr("Ship outcome"))),
      m_snippets(new SnippetView(m_copyCode)),
      m_logHint(ui::paragraph(
          tr("The output of Docker and the Hub appears here. A first build can take a few minutes."))),
      m_log(ui::textView(tr("Ship log")))
{
    addWidget(ui::emptyState(
        tr("Only a project can be shipped"), tr("A new project is a small game that you can ship as it is."),
        {ui::buttonWhileEnabled(m_return), ui::button(newProject), ui::button(m_deploy)}));
    QSplitter *columns = ui::threeColumns("shipColumns", createChoicePanel(), createProgressPanel(),
                                          new PlanView(studio.ship), theme::widePanelWidth);
    columns->setSizes({theme::widePanelWidth, theme::widePanelWidth, theme::planPanelWidth});
    addWidget(columns);

    connect(m_startButton, &QPushButton::clicked, this, &ShipMode::startWanted);
    connect(m_destination, &DestinationPanel::submitted, this, [this] {
        // For a Space, Enter after typing a name would send a plan that has not been shown yet.
        if (m_shipping.choices().destination != Destination::Space)
            emit startWanted();
    });
    connect(&studio.openTarget, &OpenTarget::opened, this, [this] {
        m_awaitsFirstStart = false;
        if (m_openTarget.project())
            m_destination->load();
    });
    connect(&studio.ship, &ShipModel::changed, this, &ShipMode::showProgress);
    connect(&studio.ship, &ShipModel::jobReplaced, m_log, &QPlainTextEdit::clear);
    connect(&studio.ship, &ShipModel::logged, m_log, &QPlainTextEdit::appendPlainText);
    showProgress();
}

void ShipMode::ship(bool hasSeenPlan)
{
    if (!m_openTarget.project() || m_shipping.isBusy() || !m_destination->commit())
        return;
    const ShipChoices choices = m_shipping.choices();
    m_awaitsFirstStart =
        choices.destination == Destination::Space && choices.familiarSpaces.isEmpty() && !hasSeenPlan;
    if (m_awaitsFirstStart)
        return showProgress();
    if (m_shipping.needsSignIn()) {
        auto *signIn = new SignInDialog(m_studio.user.account, window());
        connect(signIn, &QDialog::accepted, this, [this] { ship(true); }, Qt::QueuedConnection);
        return signIn->open();
    }
    m_shipping.start();
    if (m_shipping.needsRegistry())
        m_destination->focusRegistry();
    else if (m_cancelButton->isVisible())
        m_cancelButton->setFocus();
}

void ShipMode::showEvent(QShowEvent *event)
{
    if (event->spontaneous())
        return;
    m_shipping.checkEngine();
    m_shipping.setPreviewing(true);
    showProgress();
}

void ShipMode::hideEvent(QHideEvent *event)
{
    if (event->spontaneous())
        return;
    m_shipping.setPreviewing(false);
    m_destination->commitTyping();
}

QWidget *ShipMode::createChoicePanel()
{
    auto *choices = new QWidget;
    QVBoxLayout *column = ui::panel(choices, "panel");
    ui::add(column, {ui::heading(tr("Destination")), m_destination, ui::spacing(), m_summary, ui::stretch()});

    // Outside what scrolls, so that Cancel is always in reach.
    auto *footer = new QWidget;
    QVBoxLayout *below =
        ui::panel(footer, "panel", {theme::margin, theme::gap, theme::margin, theme::margin});
    ui::add(below, {m_startButton, m_cancelButton, ui::button(m_copy, tr("Copy as command"))});
    auto *panel = new QWidget;
    QVBoxLayout *parts = ui::panel(panel, "panel", {}, 0);
    ui::add(parts, {ui::scrollingPanel(choices), footer, ui::stretch(1)});
    return panel;
}

QWidget *ShipMode::createProgressPanel()
{
    m_outcome->addButtonsBelow(
        {ui::buttonWhileEnabled(m_showFindings, tr("Show the findings")), m_approveButton});
    m_outcome->addButton(ui::buttonWhileEnabled(m_playShipped, tr("Play it")));
    m_outcome->addButton(ui::buttonWhileEnabled(m_openLink, tr("Open its page")));
    m_log->setMaximumBlockCount(Job::maxLogLines);
    m_log->setMinimumHeight(2 * theme::rowHeight);
    // The outcome takes its room from the log, which must go on showing its end.
    QScrollBar *bar = m_log->verticalScrollBar();
    connect(bar, &QScrollBar::rangeChanged, bar, [bar, last = 0](int, int maximum) mutable {
        if (bar->value() >= std::exchange(last, maximum))
            bar->setValue(maximum);
    });
    m_log->setProperty("tone", ui::toneName(ui::Tone::Quiet));

    auto *panel = new QWidget;
    QVBoxLayout *column = ui::panel(panel, "canvas");
    QHBoxLayout *top = ui::row({m_progressHeading, ui::button(m_deploy, tr("Deploy…"))});
    top->insertStretch(1);
    ui::add(column, {top, m_stages, m_outcome, m_snippets, ui::spacing(), ui::heading(tr("Log")), m_logHint,
                     ui::growing(m_log)});
    return panel;
}

void ShipMode::copyCommand()
{
    if (!m_destination->commit())
        return;
    const Command command = m_shipping.command();
    ui::copyText(command.line());
    emit announced(command.arguments.contains("--secret")
                       ? tr("Copied the envctl command. It takes each secret from the variable of its name.")
                       : tr("Copied the envctl command"));
}

void ShipMode::playShipped()
{
    const ShipJob &job = *m_shipping.job();
    m_studio.opener.open(job.shipped().space ? "hub:" + job.shipped().space->id
                                             : "docker:" + job.plan()->image);
}

void ShipMode::openDeployDialog()
{
    auto *dialog = new DeployDialog(m_studio.deploy, window());
    connect(dialog, &DeployDialog::playWanted, this, [this](const QUrl &url, const QString &token) {
        m_studio.opener.open(url.toString(), parseHeaders(token, {}).value_or(Headers()));
    });
    dialog->open();
}

void ShipMode::showProgress()
{
    const bool hasProject = m_openTarget.project().has_value();
    const bool busy = m_shipping.isBusy();
    const bool cancelHadFocus = m_cancelButton->hasFocus() || m_cancelLostFocus;
    const ShipJob *job = m_shipping.job();
    const ShipChoices choices = hasProject ? m_shipping.choices() : ShipChoices();
    setCurrentIndex(hasProject || busy ? 1 : 0);
    m_return->setEnabled(!hasProject && !m_shipping.lastProject().isEmpty());

    m_destination->setEnabled(hasProject && !busy);
    ui::setCaption(m_startButton, choices.destination == Destination::LocalImage ? tr("Build")
                                  : choices.destination == Destination::Registry ? tr("Build and push")
                                  : choices.opensPullRequest                     ? tr("Open a pull request")
                                                                                 : tr("Ship to the Space"));
    m_startButton->setEnabled(hasProject);
    m_startButton->setVisible(!busy && !m_shipping.isDue());
    m_cancelButton->setVisible(busy || m_shipping.isDue());
    m_cancel->setEnabled(m_shipping.isDue() || (busy && job->state() == Job::State::Running));
    m_cancelLostFocus = cancelHadFocus && !m_cancelButton->isHidden() && !m_cancel->isEnabled();
    if (cancelHadFocus && m_cancelButton->isHidden() && isVisible())
        m_startButton->setFocus();
    m_copy->setEnabled(hasProject && !m_shipping.needsRegistry());
    m_summary->setText(checkSummary());
    m_summary->setVisible(choices.verifies);
    const bool isAnothers = job && job->plan() && job->request().folder != m_shipping.lastProject();
    m_progressHeading->setText(
        (isAnothers ? tr("Progress of %1").arg(job->plan()->project.name) : tr("Progress")).toUpper());
    m_logHint->setVisible(!job);
    m_stages->setStages(job ? job->stages() : plannedStages(choices.request({}, {})));
    showOutcome();
}

QString ShipMode::checkSummary() const
{
    const int steps = m_studio.play.episode()->stepCount();
    if (!m_openTarget.replaysAfterSave())
        return tr("Replay is off, so the image is only asked for a reset.");
    if (steps > 0)
        return tr("Ship replays the %1 now in Play, and the test episodes, in the image.")
            .arg(counted(steps, "step"));
    return m_openTarget.project() && m_openTarget.project()->hasCode()
               ? tr("Ship replays the test episodes in the image, or else resets it.")
               : tr("Ship replays a random episode, and the test episodes, in the image.");
}

void ShipMode::showOutcome()
{
    const ShipJob *job = m_shipping.job();
    const std::optional<Error> problem = m_shipping.problem();
    const bool succeeded = job && job->state() == Job::State::Ended && !problem;
    const Shipped shipped = succeeded ? job->shipped() : Shipped();
    m_playShipped->setEnabled(shipped.space || !shipped.image.isEmpty());
    m_openLink->setEnabled(!shipped.links.isEmpty());
    m_copyCode->setEnabled(m_playShipped->isEnabled());
    const QString question = job ? job->question() : QString();
    m_approve->setEnabled(!question.isEmpty());
    m_approveButton->setVisible(m_approve->isEnabled());
    m_showFindings->setEnabled(job && !question.isEmpty() && job->checkReport());
    ui::setCaption(m_approveButton, m_showFindings->isEnabled() ? tr("Ship anyway") : tr("Continue"));
    m_snippets->setSnippets(clientSnippets(shipped));

    const auto &engine = m_shipping.engine();
    const bool isForSpace = m_openTarget.project() && m_shipping.choices().destination == Destination::Space;
    if (m_shipping.waitsFor() == ShipModel::Wait::Keychain)
        m_outcome->display(ui::Tone::Quiet, tr("Shipping begins once the keychain has answered."));
    else if (m_shipping.isDue())
        m_outcome->display(ui::Tone::Quiet, tr("Shipping begins once the project has started here."));
    else if (succeeded)
        showSuccess(*job);
    else if (m_showFindings->isEnabled())
        m_outcome->display(ui::Tone::Bad, question, tr("Nothing has been built or sent."));
    else if (m_approve->isEnabled())
        m_outcome->display(ui::Tone::Warning, question,
                           tr("Nothing has been sent. Look over the plan, then continue or cancel."));
    else if (job || problem)
        m_outcome->display(problem);
    else if (m_awaitsFirstStart && isForSpace)
        m_outcome->display(ui::Tone::Quiet, tr("Look over the plan, then choose Ship to the Space."),
                           tr("From then on, Ship is one click."));
    else if (engine && !*engine && isForSpace)
        m_outcome->display(ui::Tone::Quiet, engine->error().message,
                           tr("The Space is shipped without being played here first."));
    else
        m_outcome->display(engine && !*engine ? std::optional(engine->error()) : std::nullopt);
}

void ShipMode::showSuccess(const ShipJob &job)
{
    const Shipped &shipped = job.shipped();
    const ShipRequest &request = job.request();
    const QString done = request.destination == Destination::LocalImage ? tr("Built %1").arg(shipped.image)
                         : request.destination == Destination::Registry ? tr("Pushed %1").arg(shipped.image)
                         : !shipped.space                               ? tr("Opened a pull request")
                         : request.space.waits ? tr("%1 is live").arg(shipped.space->id)
                                               : tr("Uploaded to %1").arg(shipped.space->id);
    QStringList details;
    if (!shipped.links.isEmpty())
        details << shipped.links.first().toString();
    if (shipped.space && shipped.space->isPrivate)
        details << tr("It is private. To publish it, choose Public and ship again.");
    else if (shipped.space)
        details << tr("It is %1, so anyone can use its app.").arg(shipped.space->visibility());
    if (shipped.imageBytes > 0)
        details << tr("The image takes %1.").arg(byteSize(shipped.imageBytes));
    if (m_shipping.isOutdated())
        details << tr("The project has changed since. Ship again to update it.");
    m_outcome->display(m_shipping.isOutdated() ? ui::Tone::Warning : ui::Tone::Good, done,
                       details.join('\n'));
}

} // namespace es
