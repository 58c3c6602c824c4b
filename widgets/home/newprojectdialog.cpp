#include "newprojectdialog.h"

#include "core/base/files.h"
#include "core/project/scaffold.h"

#include <QDir>

namespace es {

NewProjectDialog::NewProjectDialog(Workspace &workspace, QWidget *parent)
    : QDialog(parent),
      m_workspace(workspace),
      m_name(ui::lineEdit(tr("Name"), "lava_maze", tr("Letters, digits and underscores"))),
      m_folder(ui::lineEdit(tr("Create in"), {}, tr("The project's own folder is made inside this one"))),
      m_notice(new Notice(tr("New project problem"))),
      m_create(ui::button(tr("Create"), tr("Write the project and play it"), "primary"))
{
    setWindowTitle(tr("New grid project"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_folder->setText(workspace.settings().value("projectsFolder", QDir::homePath()).toString());
    QPushButton *browseButton = ui::button(tr("Browse…"), tr("Choose the folder"));
    QPushButton *cancel = ui::button(tr("Cancel"), tr("Close without creating anything"));
    m_create->setDefault(true);
    m_create->setEnabled(false);

    QVBoxLayout *layout = ui::panel(this, "panel");
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addStrut(theme::dialogWidth);
    layout->addWidget(ui::label(windowTitle(), ui::Tone::Normal, theme::Font::Title));
    layout->addWidget(
        ui::paragraph(tr("A level that you edit as text, with a typed Python client and a Dockerfile.")));
    layout->addSpacing(theme::gap);
    layout->addWidget(ui::label(tr("Name")));
    layout->addWidget(m_name);
    layout->addWidget(ui::label(tr("Create in")));
    layout->addLayout(ui::row({m_folder, browseButton}));
    layout->addWidget(m_notice);
    layout->addSpacing(theme::gap);
    QHBoxLayout *buttons = ui::row({cancel, m_create});
    buttons->insertStretch(0);
    layout->addLayout(buttons);
    ui::orderTabs(this);
    m_name->setFocus();

    connect(m_name, &QLineEdit::textChanged, this, &NewProjectDialog::check);
    connect(m_folder, &QLineEdit::textChanged, this, &NewProjectDialog::check);
    connect(browseButton, &QPushButton::clicked, this, &NewProjectDialog::browse);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_create, &QPushButton::clicked, this, &QDialog::accept);
}

void NewProjectDialog::accept()
{
    if (const Result<> created = m_workspace.createGridProject(m_name->text().trimmed(), m_folder->text());
        !created)
        return m_notice->display(created.error());
    m_workspace.settings().setValue("projectsFolder", absolutePath(m_folder->text()));
    QDialog::accept();
}

void NewProjectDialog::browse()
{
    ui::chooseFolder(this, tr("Create the project in"), absolutePath(m_folder->text()),
                     [this](const QString &folder) { m_folder->setText(folder); });
}

void NewProjectDialog::check()
{
    const Result<> checked = checkNewProject(m_name->text().trimmed(), m_folder->text());
    m_create->setEnabled(checked.has_value());
    m_notice->display(checked || m_name->text().isEmpty() ? std::nullopt : std::optional(checked.error()));
}

} // namespace es
