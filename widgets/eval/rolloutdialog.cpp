#include "rolloutdialog.h"

#include "core/base/files.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/dialogs.h"
#include "widgets/controls/filedialogs.h"
#include "widgets/controls/notice.h"

#include <QDir>
#include <QPushButton>

namespace es {

RolloutDialog::RolloutDialog(UserContext &user, SharedRun run, QWidget *parent)
    : QDialog(parent),
      m_user(user),
      m_run(std::move(run)),
      m_folder(ui::lineEdit(tr("Rollout folder"), {},
                            tr("Rollouts that are there already are kept under another name"))),
      m_leastReward(ui::lineEdit(tr("Min reward"), tr("Keep them all"),
                                 tr("Episodes whose last reward is lower are left out"))),
      m_dataset(ui::lineEdit(tr("Dataset"), tr("OWNER/NAME, or empty to push nothing"),
                             tr("A dataset on the Hugging Face Hub"))),
      m_private(ui::checkBox(
          tr("Private"),
          tr("Only you and your organisation can see the dataset. Without this it is made public"))),
      m_notice(new Notice(tr("Export status")))
{
    m_folder->setText(QDir::home().filePath("rollouts/" + QFileInfo(m_run->folder()).fileName()));
    m_leastReward->setText("0");
    m_private->setChecked(true);
    QPushButton *browse = ui::button(tr("Browse"), tr("Choose the folder"));

    QVBoxLayout *column = ui::dialogColumn(this, tr("Export rollouts"));
    ui::add(column,
            {ui::paragraph(tr(
                 "As OpenEnv's results.jsonl and metadata.json, with each episode as a chat to train on.")),
             ui::label(tr("Folder"), ui::Tone::Quiet), ui::row({m_folder, browse}),
             ui::label(tr("Min reward"), ui::Tone::Quiet), m_leastReward,
             ui::label(tr("Then push them to the Hub"), ui::Tone::Quiet), ui::row({m_dataset, m_private}),
             m_notice});
    m_export = ui::addDialogButtons(this, tr("Write the files"), tr("Write the rollouts"));

    connect(browse, &QPushButton::clicked, this, [this] {
        ui::chooseFolder(this, tr("Export rollouts"), QDir::homePath(),
                         [this](const QString &folder) { m_folder->setText(folder); });
    });
}

void RolloutDialog::accept()
{
    bool isNumber = false;
    const double least = m_leastReward->text().toDouble(&isNumber);
    if (m_folder->text().trimmed().isEmpty())
        return m_notice->display(ui::Tone::Bad, tr("Name a folder."));
    if (!m_leastReward->text().trimmed().isEmpty() && !(isNumber && std::isfinite(least)))
        return m_notice->display(ui::Tone::Bad, tr("The minimum reward must be a number."),
                                 tr("Leave it empty to keep all episodes."));
    const ExportJob::Request request{
        .output = {.folder = absolutePath(m_folder->text().trimmed()),
                   .resumes = false,
                   .leastReward = isNumber ? std::optional(least) : std::nullopt},
        .builtIns = m_user.builtIns,
        .dataset = {.id = m_dataset->text().trimmed(), .isPrivate = m_private->isChecked()}};
    m_export->setEnabled(false);
    m_notice->display(ui::Tone::Quiet, tr("Writing…"));
    if (request.dataset.id.isEmpty())
        start(request);
    else
        m_readingToken.start(m_user.account.loaded(), [this, request](const Result<> &) { start(request); });
}

void RolloutDialog::start(ExportJob::Request request)
{
    request.hub = m_user.account.access();
    m_job.reset(new ExportJob(*m_run, request, this));
    connect(m_job.get(), &Job::logged, this,
            [this](const QString &line) { m_notice->display(ui::Tone::Quiet, line); });
    connect(m_job.get(), &Job::progressed, this, &RolloutDialog::askToOverwrite);
    connect(m_job.get(), &Job::ended, this, [this] {
        m_export->setEnabled(true);
        if (!m_job->outcome())
            return m_notice->display(m_job->outcome().error());
        emit announced(m_job->summary());
        QDialog::accept();
    });
    m_job->allowQuestions();
    m_job->start();
}

void RolloutDialog::askToOverwrite()
{
    const QString question = m_job->question();
    if (question.isEmpty())
        return;
    m_export->setEnabled(true);
    m_notice->display(ui::Tone::Warning, question,
                      tr("The rollouts are in their folder, and nothing was uploaded."));
    const auto overwrite = [this] {
        m_export->setEnabled(false);
        m_job->answer(true);
    };
    ui::askToChoose(this, tr("Replace the dataset's rollouts?"), question,
                    {{tr("Replace them"), overwrite, true}});
}

} // namespace es
