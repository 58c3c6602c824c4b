#include "projectcommands.h"

#include "core/base/text.h"
#include "widgets/controls/dialogs.h"
#include "widgets/edit/runsettingsdialog.h"

#include <QDesktopServices>

namespace es {

ProjectCommands::ProjectCommands(Workspace &workspace, Commands &commands, QWidget *window)
    : QObject(window),
      m_workspace(workspace),
      m_window(window),
      m_reload(
          commands.add(window, tr("Reload the environment"), Qt::Key_F5, [this] { m_workspace.reload(); })),
      m_trust(commands.add(window, tr("Trust the project and run it"), {},
                           [this] { m_workspace.setTrusted(true); })),
      m_distrust(commands.add(window, tr("Stop the project, and trust it no longer"), {},
                              [this] { m_workspace.setTrusted(false); })),
      m_passSecret(commands.add(window, tr("Pass the key that the project may need"), {},
                                [this] { answerSecret(true); })),
      m_withholdSecret(commands.add(window, tr("Withhold the key that the project may need"), {},
                                    [this] { answerSecret(false); })),
      m_cancel(commands.add(window, tr("Cancel the start"), {}, [this] { m_workspace.cancelStart(); })),
      m_showProblem(commands.add(window, tr("Show the latest error in the editor"), Qt::Key_F8,
                                 [this] { emit problemWanted(); })),
      m_settings(commands.add(window, tr("Run settings: interpreter, variables and secrets…"),
                              QKeySequence("Ctrl+,"),
                              [this] {
                                  auto *dialog = new RunSettingsDialog(m_workspace, m_window);
                                  dialog->open();
                              })),
      m_afresh(commands.add(window, tr("Install or build the project afresh"), {},
                            [this] { m_workspace.startAfresh(); })),
      m_keep(commands.add(window, tr("Keep as test…"), QKeySequence("Ctrl+T"), [this] { keep(); })),
      m_runKept(commands.add(window, tr("Run the kept episodes"), QKeySequence("Ctrl+Shift+T"),
                             [this] { m_workspace.checkKeptEpisodes(); })),
      m_replay(commands.add(window, {}, {},
                            [this] { m_workspace.setReplaysAfterSave(!m_workspace.replaysAfterSave()); })),
      m_elsewhere(commands.add(window, tr("Open the project in another program"), QKeySequence("Ctrl+E"),
                               [this] { openElsewhere(); }))
{
    // Has the key while the command cannot run. It is no command, so the palette does not offer it.
    auto *cannotKeep = new QAction(window);
    cannotKeep->setShortcut(m_keep->shortcut());
    cannotKeep->setEnabled(false);
    window->addAction(cannotKeep);
    connect(m_keep, &QAction::enabledChanged, cannotKeep, &QAction::setDisabled);
    connect(cannotKeep, &QAction::triggered, this, [this] {
        emit announced(m_workspace.project() ? tr("Play an episode of this project first, then keep it")
                                             : tr("Only a project keeps tests. Ctrl+N starts one"));
    });

    connect(&workspace, &Workspace::changed, this, &ProjectCommands::refresh);
    connect(&workspace.problems(), &ProblemList::changed, this, &ProjectCommands::refresh);
    connect(&workspace.timeline(), &Timeline::episodeReplaced, this, &ProjectCommands::refresh);
    refresh();
}

void ProjectCommands::keep()
{
    const SharedEpisode episode = m_workspace.timeline().episode();
    ui::askForText(m_window,
                   {tr("Keep as test"),
                    tr("The reset and %1 go into tests/episodes, and are replayed after each save.")
                        .arg(counted(episode->stepCount(), "step")),
                    tr("Test name"),
                    tr("episode %1").arg(keptEpisodes(m_workspace.project()->folder).size() + 1), tr("Keep")},
                   [this, episode](const QString &name) {
                       return m_workspace.keepAsTest(name, *episode).map([&] {
                           emit announced(tr("Kept “%1” as a test").arg(name.trimmed()));
                       });
                   });
}

void ProjectCommands::answerSecret(bool passes)
{
    const QString name = m_workspace.host().undecidedSecrets().front().name;
    if (const Result<> answered = m_workspace.answerSecrets({{name, passes}}); !answered)
        emit announced(answered.error().summary());
}

void ProjectCommands::openElsewhere()
{
    const Project &project = *m_workspace.project();
    const QString path = project.hasCode() ? project.folder : project.rulesPath;
    emit announced((QDesktopServices::openUrl(QUrl::fromLocalFile(path))
                        ? tr("Each save in %1 reloads it here")
                        : tr("No program was found. Open %1 yourself; each save reloads it here"))
                       .arg(path));
}

void ProjectCommands::refresh()
{
    const std::optional<Project> &project = m_workspace.project();
    const Workspace::Status status = m_workspace.status();
    const bool runsOnTrust = project && project->needsTrust() && status != Workspace::Status::Untrusted;
    const Episode &shown = *m_workspace.timeline().episode();
    m_reload->setEnabled(m_workspace.target().has_value());
    m_trust->setEnabled(status == Workspace::Status::Untrusted);
    m_distrust->setEnabled(runsOnTrust);
    const std::vector<SecretNeed> &undecided = m_workspace.host().undecidedSecrets();
    m_passSecret->setEnabled(!undecided.empty() && undecided.front().isSet);
    m_withholdSecret->setEnabled(!undecided.empty());
    m_cancel->setEnabled(m_workspace.host().isStarting());
    m_showProblem->setEnabled(m_workspace.problems().lastError() != nullptr);
    m_settings->setEnabled(project && project->hasCode());
    m_afresh->setEnabled(runsOnTrust && project->hasCode());
    m_keep->setEnabled(project && !shown.isEmpty() && shown.header().target == project->folder);
    m_runKept->setEnabled(project && status == Workspace::Status::Running && !m_passSecret->isEnabled());
    m_replay->setEnabled(project.has_value());
    m_replay->setText(m_workspace.replaysAfterSave() ? tr("Turn off the replay after a save")
                                                     : tr("Turn on the replay after a save"));
    m_elsewhere->setEnabled(project.has_value());
}

} // namespace es
