#include "runactions.h"

#include "core/base/text.h"
#include "rolloutdialog.h"
#include "successdialog.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/dialogs.h"
#include "widgets/controls/filedialogs.h"
#include "widgets/controls/picker.h"

#include <QDir>
#include <QMenu>
#include <QPushButton>

namespace es {

RunActions::RunActions(EvalModel &eval, Commands &commands, QWidget *mode)
    : QObject(mode),
      m_eval(eval),
      m_store(eval.store()),
      m_mode(mode),
      m_resume(
          commands.add(mode, CommandGroup::Evaluate, tr("Resume the run"), {}, [this] { m_eval.resume(); })),
      m_regrade(commands.add(mode, CommandGroup::Evaluate, tr("Regrade the run with today's code"), {},
                             [this] { m_eval.regrade(); })),
      m_compare(commands.add(mode, CommandGroup::Evaluate, tr("Compare with an earlier run"), {},
                             [this] { chooseBaseline(); })),
      m_stopComparing(commands.add(mode, CommandGroup::Evaluate, tr("Stop comparing runs"), {},
                                   [this] { m_store.compareWith({}); })),
      m_exports{
          commands.add(mode, CommandGroup::Export, tr("Export the run as CSV"), {},
                       [this] { exportFile(tr("CSV (*.csv)"), ".csv", RunStore::Export::Csv); }),
          commands.add(mode, CommandGroup::Export, tr("Export the run as an EvalResult"), {},
                       [this] { exportFile(tr("JSON (*.json)"), ".json", RunStore::Export::EvalResult); }),
          commands.add(
              mode, CommandGroup::Export, tr("Export the run's tasks"), {},
              [this] { exportFile(tr("JSON Lines (*.jsonl)"), "-tasks.jsonl", RunStore::Export::Tasks); }),
          commands.add(mode, CommandGroup::Export, tr("Export the tasks that give a signal"), {},
                       [this] {
                           exportFile(tr("JSON Lines (*.jsonl)"), "-signal.jsonl",
                                      RunStore::Export::SignalTasks);
                       }),
          commands.add(mode, CommandGroup::Export, tr("Export the run as rollouts"), {},
                       [this, &eval] {
                           auto *dialog =
                               new RolloutDialog(eval.openTarget().user(), m_store.shown(), m_mode);
                           connect(dialog, &RolloutDialog::announced, this, &RunActions::announced);
                           dialog->open();
                       })},
      m_changes{
          commands.add(mode, CommandGroup::Evaluate, tr("Set what counts as a success"), {},
                       [this] { (new SuccessDialog(m_store, m_mode))->open(); }),
          commands.add(mode, CommandGroup::Evaluate, tr("Rename the run"), Qt::Key_F2,
                       [this] { askForName(); }),
          commands.add(mode, CommandGroup::Evaluate, tr("Delete the run"), {},
                       [this] { report(m_store.remove(), tr("Deleted the run. Ctrl+Z brings it back")); })},
      m_restore(commands.add(mode, CommandGroup::Evaluate, tr("Bring the deleted run back"),
                             QKeySequence::Undo,
                             [this] { report(m_store.restore(), tr("The run is back")); })),
      m_open(commands.add(mode, CommandGroup::Evaluate, tr("Open a run's folder"), {}, [this] {
          ui::chooseFolder(m_mode, tr("Open a run's folder"), QDir::homePath(),
                           [this](const QString &folder) { m_store.show(folder); });
      }))
{
    connect(&eval, &EvalModel::changed, this, &RunActions::refresh);
    for (const auto signal : {&RunStore::scored, &RunStore::listed})
        connect(&m_store, signal, this, &RunActions::refresh);
    refresh();
}

QPushButton *RunActions::createCompareButton()
{
    return ui::button(m_compare, tr("Compare"), "flat");
}

QPushButton *RunActions::createExportButton()
{
    return ui::menuButton(tr("Export"), tr("Write the run as a table, a result, or rollouts for training"),
                          [this](QMenu &menu) { menu.addActions(m_exports); });
}

QPushButton *RunActions::createMoreButton()
{
    return ui::menuButton(tr("Run"), tr("Regrade, rename or delete the run, or set what counts as a success"),
                          [this](QMenu &menu) {
                              menu.addAction(m_regrade);
                              menu.addActions(m_changes);
                              menu.addAction(m_open);
                          });
}

void RunActions::chooseBaseline()
{
    std::vector<RunStore::Entry> others = m_store.entries();
    std::erase_if(others,
                  [this](const RunStore::Entry &entry) { return entry.folder == m_store.shown()->folder(); });
    std::ranges::stable_partition(others, [this](const RunStore::Entry &entry) {
        return entry.target == m_store.shown()->header().environment.target;
    });
    std::vector<Picker::Item> items;
    items.reserve(others.size());
    for (const RunStore::Entry &entry : others) {
        items.push_back({compose("%1 on %2, %3", shortened(entry.caption, 30), entry.title,
                                 entry.started.toString("d MMM HH:mm")),
                         entry.score, [this, folder = entry.folder] { m_store.compareWith(folder); }});
    }
    Picker::popUp(m_mode->window(),
                  {tr("Earlier run"), tr("Earlier runs"), tr("Choose the run to compare with"),
                   tr("No other run matches.")},
                  std::bind_front(Picker::matching, std::move(items)));
}

void RunActions::exportFile(const QString &filter, const QString &suffix, RunStore::Export format)
{
    const SharedRun run = m_store.shown();
    ui::chooseFileToWrite(m_mode, tr("Export the run"), filter, QFileInfo(run->folder()).fileName() + suffix,
                          [this, run, format](const QString &path) {
                              RunStore::exportRun(*run, format, path, this,
                                                  [this, path](const Result<> &written) {
                                                      report(written, tr("Wrote %1").arg(path));
                                                  });
                          });
}

void RunActions::askForName()
{
    ui::askForText(m_mode,
                   {tr("Rename the run"),
                    tr("Such as \"before training\". Left empty, the run is named after its policy."),
                    tr("Run name"), m_store.shown()->header().name, tr("Rename")},
                   std::bind_front(&RunStore::rename, &m_store));
}

void RunActions::report(const Result<> &outcome, const QString &message)
{
    if (outcome)
        emit announced(message);
    else
        m_eval.setProblem(outcome.error());
    refresh();
}

void RunActions::refresh()
{
    const bool hasRun = m_store.shown() != nullptr;
    for (QAction *action : m_exports + m_changes)
        action->setEnabled(hasRun);
    m_compare->setEnabled(hasRun);
    m_regrade->setEnabled(hasRun && !m_eval.isBusy());
    m_resume->setEnabled(hasRun && !m_eval.isBusy() && !m_store.scores().isComplete);
    m_stopComparing->setEnabled(m_store.baseline() != nullptr);
    m_restore->setEnabled(m_store.canRestore());
}

} // namespace es
