#include "projectcommands.h"

#include "core/base/text.h"
#include "core/studio/check/playedsolution.h"
#include "core/studio/edit/manifestedit.h"
#include "widgets/controls/dialogs.h"
#include "widgets/edit/runsettingsdialog.h"

#include <QDesktopServices>

namespace es {

ProjectCommands::ProjectCommands(Studio &studio, Commands &commands, QWidget *window)
    : QObject(window),
      m_studio(studio),
      m_window(window),
      m_reload(commands.add(window, CommandGroup::Start, tr("Reload the environment"), Qt::Key_F5,
                            [this] { m_openTarget.reload(); })),
      m_trust(commands.add(window, CommandGroup::Project, tr("Trust the project and run it"), {},
                           [this] { m_openTarget.setTrusted(true); })),
      m_distrust(commands.add(window, CommandGroup::Project, tr("Stop the project, and trust it no longer"),
                              {}, [this] { m_openTarget.setTrusted(false); })),
      m_passSecret(commands.add(window, CommandGroup::Project, tr("Pass the key that the project may need"),
                                {}, [this] { answerSecret(true); })),
      m_withholdSecret(commands.add(window, CommandGroup::Project,
                                    tr("Withhold the key that the project may need"), {},
                                    [this] { answerSecret(false); })),
      m_cancel(commands.add(window, CommandGroup::Project, tr("Cancel the start"), {},
                            [this] { m_openTarget.cancelStart(); })),
      m_showProblem(commands.add(window, CommandGroup::Navigate, tr("Show the latest error in the editor"),
                                 Qt::Key_F8, [this] { emit problemWanted(); })),
      m_convert(commands.add(window, CommandGroup::Project, tr("Convert the file from Latin-1 to UTF-8"), {},
                             [this] { m_openTarget.convertToUtf8(); })),
      m_runImage(commands.add(window, CommandGroup::Project, tr("Build the project's image and play it"), {},
                              [this] { emit imageWanted(); })),
      m_settings(commands.add(window, CommandGroup::Project,
                              tr("Run settings: interpreter, variables and secrets…"), QKeySequence("Ctrl+,"),
                              [this] { (new RunSettingsDialog(m_openTarget, m_window))->open(); })),
      m_fromScratch(commands.add(window, CommandGroup::Project,
                                 tr("Install or build the project from scratch"), {},
                                 [this] { m_openTarget.startFromScratch(); })),
      m_saveAsTest(commands.add(window, CommandGroup::Tests, tr("Save as test…"), QKeySequence("Ctrl+T"),
                                [this] { askForTestName(); })),
      m_useAsSolution(commands.add(window, CommandGroup::Tests,
                                   tr("Use the episode as the solution of every task…"), {},
                                   [this] { askAboutSolution(); })),
      m_runTests(commands.add(window, CommandGroup::Tests, tr("Run the test episodes"),
                              QKeySequence("Ctrl+Shift+T"), [this] { m_tests.run(); })),
      m_replay(commands.add(window, CommandGroup::Project, {}, {},
                            [this] { m_openTarget.setReplaysAfterSave(!m_openTarget.replaysAfterSave()); })),
      m_elsewhere(commands.add(window, CommandGroup::Open, tr("Open the project in another program"),
                               QKeySequence("Ctrl+E"), [this] { openElsewhere(); }))
{
    // Has the key while the command cannot run. It is no command, so the palette does not offer it.
    auto *cannotSave = new QAction(window);
    cannotSave->setShortcut(m_saveAsTest->shortcut());
    cannotSave->setEnabled(false);
    window->addAction(cannotSave);
    connect(m_saveAsTest, &QAction::enabledChanged, cannotSave, &QAction::setDisabled);
    connect(cannotSave, &QAction::triggered, this, [this] {
        emit announced(m_openTarget.project()
                           ? tr("Play an episode of this project first, then save it as a test")
                           : tr("Only a project has tests. Ctrl+N starts one"));
    });

    ui::connectEach(&m_openTarget, this, &ProjectCommands::refresh, &OpenTarget::statusChanged,
                    &OpenTarget::activityChanged, &OpenTarget::problemChanged, &OpenTarget::projectChanged);
    connect(&m_openTarget.play(), &PlayModel::statusChanged, this, &ProjectCommands::refresh);
    connect(&m_openTarget.problems(), &ProblemList::changed, this, &ProjectCommands::refresh);
    connect(&m_openTarget.play().timeline(), &Timeline::episodeReplaced, this, &ProjectCommands::refresh);
    refresh();
}

void ProjectCommands::askForTestName()
{
    const SharedEpisode episode = m_openTarget.play().timeline().episode();
    ui::askForText(m_window,
                   {tr("Save as test"),
                    tr("The reset and %1 go into tests/episodes, and are replayed after each save.")
                        .arg(counted(episode->stepCount(), "step")),
                    tr("Test name"),
                    tr("episode %1").arg(testEpisodePaths(m_openTarget.project()->folder).size() + 1),
                    tr("Save")},
                   [this, episode](const QString &name) {
                       return m_tests.save(name, *episode).map([&] {
                           emit announced(tr("Saved “%1” as a test").arg(name.trimmed()));
                       });
                   });
}

void ProjectCommands::askAboutSolution()
{
    const Result<Json> solution = solutionOfShownEpisode(m_studio.timeline, m_studio.tasks);
    if (!solution) {
        emit announced(solution.error().message + ' ' + solution.error().hint);
        return;
    }
    const auto write = [this, actions = *solution] {
        const Result<> written = stateInManifest(m_studio.documents, {{"solution", actions}});
        emit announced(written ? tr("The manifest now has the solution") : written.error().summary());
    };
    const QStringList lines =
        mapped(*solution, [](const Json &action) { return shortened(jsonText(action), 200); });
    ui::askToChoose(m_window, tr("Use as the solution"),
                    tr("The audit will play these actions as the reference of each task, with the task's own "
                       "fields filled in. "
                       "They go into the manifest as envstudio.solution.\n\n%1")
                        .arg(shortened(lines.join('\n'), 1200)),
                    {{tr("Write the solution"), write}});
}

void ProjectCommands::answerSecret(bool passes)
{
    const QString name = m_openTarget.host().undecidedSecrets().front().name;
    if (const Result<> answered = m_openTarget.answerSecrets({{name, passes}}); !answered)
        emit announced(answered.error().summary());
}

void ProjectCommands::openElsewhere()
{
    const Project &project = *m_openTarget.project();
    const QString path = project.hasCode() ? project.folder : project.rulesPath;
    emit announced((QDesktopServices::openUrl(QUrl::fromLocalFile(path))
                        ? tr("Each save in %1 reloads it here")
                        : tr("No program was found. Open %1 yourself; each save reloads it here"))
                       .arg(path));
}

void ProjectCommands::refresh()
{
    const std::optional<Project> &project = m_openTarget.project();
    const OpenTarget::Status status = m_openTarget.status();
    const bool runsOnTrust = project && project->needsTrust() && status != OpenTarget::Status::Untrusted;
    const Episode &shown = *m_openTarget.play().timeline().episode();
    m_reload->setEnabled(m_openTarget.target().has_value());
    m_trust->setEnabled(status == OpenTarget::Status::Untrusted);
    m_distrust->setEnabled(runsOnTrust);
    const std::vector<SecretNeed> &undecided = m_openTarget.host().undecidedSecrets();
    m_passSecret->setEnabled(!undecided.empty() && undecided.front().isSet);
    m_withholdSecret->setEnabled(!undecided.empty());
    m_cancel->setEnabled(m_openTarget.host().isStarting());
    m_showProblem->setEnabled(m_openTarget.problems().lastError() != nullptr);
    m_convert->setEnabled(m_openTarget.canConvertToUtf8());
    m_runImage->setEnabled(project && !project->imageHint().isEmpty() && m_openTarget.problem()
                           && m_openTarget.problem()->code == ErrorCode::NotFound);
    m_settings->setEnabled(project && project->hasCode());
    m_fromScratch->setEnabled(runsOnTrust && project->hasCode());
    m_saveAsTest->setEnabled(project && !shown.isEmpty() && shown.header().target == project->folder);
    m_useAsSolution->setEnabled(m_saveAsTest->isEnabled());
    m_runTests->setEnabled(project && status == OpenTarget::Status::Running && !m_passSecret->isEnabled());
    m_replay->setEnabled(project.has_value());
    m_replay->setText(m_openTarget.replaysAfterSave() ? tr("Turn off the replay after a save")
                                                      : tr("Turn on the replay after a save"));
    m_elsewhere->setEnabled(project.has_value());
}

} // namespace es
