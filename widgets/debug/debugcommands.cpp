#include "debugcommands.h"

#include "widgets/controls/dialogs.h"
#include "widgets/play/secretsdialog.h"

namespace es {

DebugCommands::DebugCommands(Studio &studio, Commands &commands, QWidget *window)
    : QObject(window), m_studio(studio), m_window(window)
{
    using enum DebugModel::Move;
    m_debugShown = commands.add(window, CommandGroup::Debug, tr("Debug this step"),
                                QKeySequence("Ctrl+Shift+D"), [this] {
                                    if (const std::optional<DebugStep> step = m_debug.shownStep())
                                        debug(*step);
                                });
    m_debugException =
        commands.add(window, CommandGroup::Debug, tr("Debug the exception where it was raised"), {},
                     [this] { debug(m_debug.failedStep()); });
    // While they are enabled, these take their keys from Reload and the like.
    const auto add = [&](const QString &title, const char *keys, std::function<void()> run) {
        return Commands::claimKeysIn(
            window, commands.add(window, CommandGroup::Stepping, title, QKeySequence(keys), std::move(run)));
    };
    m_moves = {add(tr("Continue"), "F5", [this] { m_debug.resume(Continue); }),
               add(tr("Step over"), "F10", [this] { m_debug.resume(Over); }),
               add(tr("Step into"), "F11", [this] { m_debug.resume(Into); }),
               add(tr("Step out"), "Shift+F11", [this] { m_debug.resume(Out); })};
    m_pause = add(tr("Pause"), "", [this] { m_debug.pause(); });
    m_back = add(tr("Back one step"), "Ctrl+F10", [this] { m_debug.backOneStep(); });
    m_restart = add(tr("Restart debugging"), "Ctrl+Shift+F5",
                    [this] { emit startWanted([this] { m_debug.restart(); }); });
    m_stop = add(tr("Stop debugging"), "Shift+F5", [this] { m_debug.stop(); });

    connect(&m_debug, &DebugModel::confirmationNeeded, this, &DebugCommands::confirm);
    connect(&m_debug, &DebugModel::changed, this, &DebugCommands::refresh);
    connect(&studio.openTarget, &OpenTarget::statusChanged, this, &DebugCommands::refresh);
    connect(&studio.openTarget.problems(), &ProblemList::changed, this, &DebugCommands::refresh);
    ui::connectEach(&studio.timeline, this, &DebugCommands::refresh, &Timeline::episodeReplaced,
                    &Timeline::cursorMoved);
    refresh();
}

void DebugCommands::debug(const DebugStep &step)
{
    askForSecrets(m_window, step.episode->secretNames(), m_studio.openTarget.targetText(),
                  *m_studio.openTarget.secrets(),
                  [this, step] { emit startWanted([this, step] { m_debug.debug(step); }); });
}

void DebugCommands::confirm(const DebugStep &step)
{
    ui::askToChoose(
        m_window, tr("Play the steps again?"),
        tr("Replay is off for this project, since its steps may have effects outside it. Debugging "
           "plays the reset and %1 again.")
            .arg(counted(step.turn, "step")),
        {{tr("Replay and debug"), [this, step] { m_debug.start(step); }, true}});
}

void DebugCommands::refresh()
{
    using enum DebugModel::State;
    const DebugModel::State state = m_debug.state();
    const ProblemList::Entry *latest = m_studio.openTarget.problems().lastError();
    m_debugShown->setEnabled(m_debug.shownStep().has_value());
    m_debugException->setEnabled(latest && !latest->isPast && !latest->test && latest->line() > 0
                                 && m_studio.openTarget.status() == OpenTarget::Status::Running
                                 && m_debug.canDebug(*m_studio.play.episode()));
    for (QAction *action : m_moves)
        action->setEnabled(state == Paused);
    m_pause->setEnabled(state == Running);
    m_back->setEnabled(m_debug.canGoBack());
    m_restart->setEnabled(state != Idle);
    m_stop->setEnabled(state != Idle);
}

} // namespace es
