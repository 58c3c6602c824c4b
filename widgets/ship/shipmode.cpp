#include "shipmode.h"

#include "destinationpanel.h"
#include "planview.h"
#include "stagelist.h"

#include "core/base/text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QScrollBar>

namespace es {

ShipMode::ShipMode(Workspace &workspace, ShipSession &session, Commands &commands, QAction *newProject)
    : m_workspace(workspace),
      m_session(session),
      m_cancel(
          commands.add(this, tr("Cancel shipping"), QKeySequence("Ctrl+."), [this] { m_session.cancel(); })),
      m_copy(commands.add(this, tr("Copy shipping as an envctl command"), {}, [this] { copyCommand(); })),
      m_playImage(commands.add(this, tr("Play the shipped image"), {},
                               [this] { m_workspace.open("docker:" + m_session.job()->plan().image); })),
      m_return(commands.add(this, tr("Return to the last project"), {},
                            [this] { m_workspace.open(m_session.lastProject()); })),
      m_returnButton(ui::button(m_return)),
      m_startButton(
          ui::button(tr("Start"), tr("Build the image, play it, and push it if it is for a registry"))),
      m_cancelButton(ui::button(m_cancel, tr("Cancel"))),
      m_playImageButton(ui::button(m_playImage, tr("Play the image"))),
      m_destination(new DestinationPanel(session)),
      m_summary(ui::paragraph()),
      m_stages(new StageList),
      m_outcome(new Notice(tr("Ship outcome"))),
      m_logHint(ui::paragraph()),
      m_log(ui::textView(tr("Ship log"))),
      m_plan(new PlanView)
{
    addWidget(ui::emptyState(tr("Only a project can be shipped"),
                             tr("A new project is a small game that you can ship as it is."),
                             {m_returnButton, ui::button(newProject)}));
    addWidget(ui::threeColumns("shipColumns", createChoicePanel(), createProgressPanel(), m_plan,
                               theme::widePanelWidth));

    connect(m_startButton, &QPushButton::clicked, this, &ShipMode::ship);
    connect(m_destination, &DestinationPanel::submitted, this, &ShipMode::ship);
    connect(&workspace, &Workspace::opened, this, &ShipMode::showProject);
    connect(&workspace, &Workspace::reloaded, this, &ShipMode::showPlan);
    connect(&session, &ShipSession::changed, this, &ShipMode::showProgress);
    connect(&session, &ShipSession::jobReplaced, m_log, &QPlainTextEdit::clear);
    connect(&session, &ShipSession::logged, m_log, &QPlainTextEdit::appendPlainText);
    showProgress();
}

void ShipMode::ship()
{
    m_session.start();
    showPlan();
    if (m_session.needsRegistry())
        m_destination->focusRegistry();
}

void ShipMode::showEvent(QShowEvent *event)
{
    if (event->spontaneous())
        return;
    m_session.checkEngine();
    showPlan();
    showProgress();
}

QWidget *ShipMode::createChoicePanel()
{
    auto *panel = new QWidget;
    QVBoxLayout *column = ui::panel(panel, "panel");
    column->addWidget(ui::heading(tr("Destination")));
    column->addWidget(m_destination);
    column->addSpacing(theme::gap);
    column->addWidget(m_summary);
    column->addSpacing(theme::gap);
    QHBoxLayout *buttons =
        ui::row({m_startButton, m_cancelButton, ui::button(m_copy, tr("Copy as command"))});
    buttons->addStretch();
    column->addLayout(buttons);
    column->addStretch();
    return panel;
}

QWidget *ShipMode::createProgressPanel()
{
    m_outcome->addButton(m_playImageButton);
    m_log->setMaximumBlockCount(Job::maxLogLines);
    // The outcome takes its room from the log, which must go on showing its end.
    QScrollBar *bar = m_log->verticalScrollBar();
    connect(bar, &QScrollBar::rangeChanged, bar, [bar, last = 0](int, int maximum) mutable {
        if (bar->value() >= std::exchange(last, maximum))
            bar->setValue(maximum);
    });
    m_log->setProperty("tone", ui::toneName(ui::Tone::Quiet));
    m_logHint->setText(tr("Docker's output appears here. The first build takes a few minutes; "
                          "later ones take seconds."));

    auto *panel = new QWidget;
    QVBoxLayout *column = ui::panel(panel, "canvas");
    column->addWidget(ui::heading(tr("Progress")));
    column->addWidget(m_stages);
    column->addWidget(m_outcome);
    column->addSpacing(theme::gap);
    column->addWidget(ui::heading(tr("Log")));
    column->addWidget(m_logHint);
    column->addWidget(m_log, 1);
    return panel;
}

void ShipMode::copyCommand()
{
    const Result<ShipPlan> plan = m_session.plan();
    if (!plan)
        return m_outcome->display(plan.error());
    QGuiApplication::clipboard()->setText(plan->equivalentCommand().line());
    emit announced(tr("Copied the envctl command"));
}

void ShipMode::showProject()
{
    if (m_workspace.project())
        m_destination->load();
    showPlan();
}

void ShipMode::showPlan()
{
    if (isVisible() && m_workspace.project())
        m_plan->setPlan(m_session.plan());
}

void ShipMode::showProgress()
{
    const bool hasProject = m_workspace.project().has_value();
    const bool busy = m_session.isBusy();
    const ShipJob *job = m_session.job();
    const bool pushes = hasProject && m_session.choices().pushes;
    setCurrentIndex(hasProject || busy ? 1 : 0);
    m_return->setEnabled(!hasProject && !m_session.lastProject().isEmpty());
    m_returnButton->setVisible(m_return->isEnabled());

    m_destination->setEnabled(hasProject && !busy);
    m_startButton->setText(pushes ? tr("Build and push") : tr("Build"));
    m_startButton->setAccessibleName(m_startButton->text());
    m_startButton->setEnabled(hasProject);
    m_startButton->setVisible(!busy);
    m_cancelButton->setVisible(busy);
    m_cancel->setEnabled(busy && job->state() == Job::State::Running);
    m_copy->setEnabled(hasProject && !m_session.needsRegistry());

    const int steps = m_workspace.play().episode()->stepCount();
    m_summary->setText(
        !m_workspace.replaysAfterSave() ? tr("Replay is off, so the image is only asked for a reset.")
        : steps > 0 ? tr("The image must repeat the %1 now in Play.").arg(counted(steps, "step"))
        : m_workspace.project() && m_workspace.project()->hasCode()
            ? tr("No steps have been played, so the image is checked with a kept episode, or else a reset.")
            : tr("No steps have been played, so the image is checked with a random episode."));
    m_logHint->setVisible(!job);
    m_stages->setStages(job ? job->stages() : plannedStages(true, pushes));
    showOutcome();
}

void ShipMode::showOutcome()
{
    const ShipJob *job = m_session.job();
    const bool succeeded = job && job->state() == Job::State::Ended && job->outcome();
    m_playImage->setEnabled(succeeded);
    m_playImageButton->setVisible(succeeded);
    if (succeeded) {
        const bool pushed = !job->plan().remoteImage.isEmpty();
        const QString image = pushed ? job->plan().remoteImage : job->plan().image;
        const QString done = (pushed ? tr("Pushed %1") : tr("Built %1")).arg(image);
        if (m_session.isOutdated())
            m_outcome->display(ui::Tone::Warning, done,
                               tr("The project has changed since. Ship again to update the image."));
        else
            m_outcome->display(ui::Tone::Good, done,
                               tr("Run it with: docker run -p 127.0.0.1:8000:8000 %1").arg(image));
    } else if (const auto &engine = m_session.engine(); !job && !m_session.problem() && engine && !*engine) {
        m_outcome->display(engine->error());
    } else {
        m_outcome->display(m_session.problem());
    }
}

} // namespace es
