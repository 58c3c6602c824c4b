#include "runsettingsdialog.h"

#include "core/runner/secretneeds.h"
#include "widgets/controls/dialogs.h"

#include <QListWidget>
#include <QPointer>

namespace es {

RunSettingsDialog::RunSettingsDialog(OpenTarget &openTarget, QWidget *parent)
    : QDialog(parent),
      m_openTarget(openTarget),
      m_folder(openTarget.project()->folder),
      m_python(ui::lineEdit(
          tr("Interpreter"), tr("Make an environment for this project"),
          tr("A python, or the folder of a virtual environment. Nothing is installed into it."))),
      m_variables(new VariableTable(tr("variable"), false)),
      m_secrets(new VariableTable(tr("secret"), true)),
      m_ownKeys(new QListWidget(this)),
      m_notice(new Notice(tr("Settings problem")))
{
    QVBoxLayout *column = ui::dialogColumn(this, tr("Run settings"));
    column->addWidget(ui::paragraph(tr("These are yours alone, and never enter the project's files.")));
    const auto addSection = [column](const QString &title, const QString &about) {
        ui::add(column, {ui::spacing(), ui::heading(title), ui::paragraph(about)});
    };
    m_python->setText(openTarget.user().choices.python(m_folder));
    if (openTarget.project()->kind == Project::Kind::Python) {
        QPushButton *browse = ui::button(tr("Browse…"), tr("Choose a virtual environment's folder"));
        const QString forced = openTarget.host().python();
        addSection(tr("Interpreter"),
                   forced.isEmpty()
                       ? tr("Left empty, the project's packages are installed outside it.")
                       : tr("In this run, --python or ENVSTUDIO_PYTHON decides: %1").arg(forced));
        column->addLayout(ui::row({m_python, browse}));
        connect(browse, &QPushButton::clicked, this, [this] {
            ui::chooseFolder(this, tr("Choose a virtual environment"), m_folder,
                             [this](const QString &folder) { m_python->setText(folder); });
        });
    } else {
        m_python->setParent(this);
        m_python->hide();
    }
    addSection(tr("Variables"), tr("These override the manifest's variables."));
    column->addWidget(m_variables);
    addSection(tr("Secrets"),
               tr("Variables that are kept in the system's keychain, and out of logs and episodes."));
    column->addWidget(m_secrets);
    listOwnKeys();
    if (m_ownKeys->count() > 0) {
        addSection(tr("Keys from your shell"),
                   tr("EnvStudio was started with these. The project gets only those that you tick."));
        column->addWidget(m_ownKeys);
    } else {
        m_ownKeys->hide();
    }
    column->addWidget(m_notice);
    connect(&openTarget, &OpenTarget::closing, this, &QDialog::reject);
    QPushButton *apply =
        ui::addDialogButtons(this, tr("Apply"), tr("Keep these, and start the project again"));
    apply->setEnabled(false);
    m_variables->setVariables(openTarget.user().choices.variables(m_folder));
    openTarget.user().choices.readSecrets(m_folder,
                                          [dialog = QPointer(this), apply](const Variables &secrets) {
                                              if (!dialog)
                                                  return;
                                              dialog->m_secrets->setVariables(secrets);
                                              apply->setEnabled(true);
                                          });
}

void RunSettingsDialog::listOwnKeys()
{
    constexpr int mostShown = 3;
    const SecretAnswers stored = readSecretAnswers(m_folder).value_or(SecretAnswers());
    for (const QString &name : withheldCredentials()) {
        auto *item = new QListWidgetItem(name, m_ownKeys);
        item->setCheckState(stored.value(name) ? Qt::Checked : Qt::Unchecked);
        item->setData(Qt::UserRole, stored.value(name));
        item->setSizeHint({0, theme::rowHeight});
    }
    ui::describe(m_ownKeys, tr("Keys from your shell"), tr("The space bar ticks the selected key"));
    m_ownKeys->setFont(theme::font(theme::Font::Code));
    // The style sheet's padding is part of the frame only from here on.
    m_ownKeys->ensurePolished();
    m_ownKeys->setFixedHeight(std::min(m_ownKeys->count(), mostShown) * theme::rowHeight
                              + 2 * m_ownKeys->frameWidth());
}

SecretAnswers RunSettingsDialog::answers() const
{
    SecretAnswers changed;
    for (int row = 0; row < m_ownKeys->count(); ++row) {
        const QListWidgetItem *item = m_ownKeys->item(row);
        if (const bool passes = item->checkState() == Qt::Checked;
            passes != item->data(Qt::UserRole).toBool())
            changed.insert(item->text(), passes);
    }
    return changed;
}

void RunSettingsDialog::accept()
{
    const Result<Variables> variables = m_variables->variables();
    const Result<Variables> secrets = m_secrets->variables();
    if (!variables || !secrets)
        return m_notice->display(variables ? secrets.error() : variables.error());
    if (const Result<> kept = rememberSecretAnswers(m_folder, answers()); !kept)
        return m_notice->display(kept.error());
    ProjectChoices &choices = m_openTarget.user().choices;
    choices.setPython(m_folder, m_python->text());
    choices.setVariables(m_folder, *variables);
    choices.setSecrets(m_folder, *secrets, [problems = &m_openTarget.problems()](const Result<> &stored) {
        if (!stored)
            problems->add({{stored.error(), {}, true}});
    });
    m_openTarget.reload();
    QDialog::accept();
}

} // namespace es
