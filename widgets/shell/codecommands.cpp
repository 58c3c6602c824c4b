#include "codecommands.h"

#include "core/base/text.h"
#include "core/studio/play/clientcode.h"
#include "widgets/controls/dialogs.h"

#include <QDir>

namespace es {

CodeCommands::CodeCommands(Studio &studio, Commands &commands, QWidget *window)
    : QObject(window),
      m_studio(studio),
      m_window(window),
      m_copyClient(commands.add(window, CommandGroup::Export, tr("Copy client code"),
                                QKeySequence("Ctrl+Shift+C"), [this] { copyClientCode(); })),
      m_writeTrainer(commands.add(window, CommandGroup::Export, tr("Write a TRL training script…"), {},
                                  [this] { chooseSplit(); }))
{
    connect(&studio.trainer, &TrainerModel::asked, this, [this](const QString &question) {
        ui::askToChoose(m_window, tr("Replace the files?"), question,
                        {{tr("Replace"), [this] { m_studio.trainer.replaceFiles(); }, true}});
    });
    connect(&studio.trainer, &TrainerModel::finished, this,
            [this](const QString &message, bool hasSucceeded) {
                ui::tell(m_window,
                         hasSucceeded ? tr("The training script is ready") : tr("No script was written"),
                         message);
            });
    ui::connectEach(&studio.openTarget, this, &CodeCommands::refresh, &OpenTarget::statusChanged,
                    &OpenTarget::urlChanged);
    connect(&studio.play, &PlayModel::statusChanged, this, &CodeCommands::refresh);
    refresh();
}

void CodeCommands::copyClientCode()
{
    const OpenTarget &target = m_studio.openTarget;
    ui::copyText(pythonClientCode(target.url(), m_studio.play));
    const QString copied = tr("Copied a Python client for %1").arg(target.url().toString());
    emit announced(target.status() == OpenTarget::Status::Running && target.target()->isRemote()
                       ? tr("%1. If that server allows only one session, run Disconnect first.").arg(copied)
                       : copied);
}

void CodeCommands::chooseSplit()
{
    constexpr std::size_t mostButtons = 4;
    std::vector<ui::Answer> answers;
    // The last answer is the primary one, and the first split is usually for training.
    for (const TaskSet::Split &split : m_studio.tasks.splits()) {
        answers.insert(answers.begin(),
                       {compose("%1 (%2)", shortened(split.name, 20), counted(split.count, "task")),
                        [this, name = split.name] { chooseFolder(name); }});
    }
    if (answers.size() < 2 || answers.size() > mostButtons)
        chooseFolder(answers.empty() ? QString() : m_studio.tasks.split());
    else
        ui::askToChoose(m_window, tr("Write a TRL training script"), tr("Which split is to be trained on?"),
                        answers);
}

void CodeCommands::chooseFolder(const QString &split)
{
    ui::chooseFolder(m_window, tr("Choose a folder for the training script"), QDir::homePath(),
                     [this, split](const QString &folder) {
                         if (!m_studio.openTarget.target())
                             return;
                         emit announced(tr("Writing the training script…"));
                         // In a folder that has other files, the script's files get a subfolder.
                         const QDir chosen(folder);
                         const bool isOwn = chosen.isEmpty() || chosen.exists("train.py");
                         m_studio.trainer.write(isOwn ? folder : chosen.filePath("training"), split);
                     });
}

void CodeCommands::refresh()
{
    const OpenTarget &target = m_studio.openTarget;
    m_copyClient->setEnabled(!target.url().isEmpty() && !m_studio.play.episode()->isEmpty());
    m_writeTrainer->setEnabled(target.status() == OpenTarget::Status::Running);
}

} // namespace es
