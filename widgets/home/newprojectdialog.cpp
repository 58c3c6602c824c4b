#include "newprojectdialog.h"

#include "fieldtable.h"
#include "taskfilefields.h"

#include "core/base/files.h"
#include "widgets/controls/dialogs.h"

namespace es {

NewProjectDialog::NewProjectDialog(Opener &opener, QWidget *parent, const QString &templateTitle)
    : QDialog(parent),
      m_opener(opener),
      m_name(ui::lineEdit(tr("Name"), "my_game", tr("Letters, digits and underscores"))),
      m_folder(ui::lineEdit(tr("Create in"), {}, tr("The project's own folder is made inside this one"))),
      m_template(ui::comboBox(tr("Template"), tr("Each is a small example that plays at once"))),
      m_about(ui::paragraph()),
      m_fields(new FieldTableEditor),
      m_tasks(new TaskFileFields),
      m_source(ui::lineEdit(tr("Gymnasium environment"), "CartPole-v1",
                            tr("An id, or module:Class for a module in the folder above"))),
      m_notice(new Notice(tr("New project problem")))
{
    m_folder->setText(opener.openTarget().user().settings.projectsFolder());
    for (const ProjectTemplate &each : projectTemplates())
        m_template->addItem(each.title);
    m_template->setCurrentText(templateTitle);
    QPushButton *browse = ui::button(tr("Browse…"), tr("Choose the folder"));

    QVBoxLayout *column = ui::dialogColumn(this, tr("New project"));
    ui::add(column, {ui::label(tr("Name")), m_name, ui::label(tr("Create in")), ui::row({m_folder, browse}),
                     ui::label(tr("Template")), m_template, m_about, m_fields, m_tasks, m_source, m_notice});
    m_create = ui::addDialogButtons(this, tr("Create"), tr("Write the project and open it"));
    m_name->setFocus();

    connect(m_name, &QLineEdit::textChanged, this, &NewProjectDialog::check);
    connect(m_folder, &QLineEdit::textChanged, this, &NewProjectDialog::check);
    connect(m_source, &QLineEdit::textChanged, this, &NewProjectDialog::check);
    connect(m_template, &QComboBox::currentIndexChanged, this, &NewProjectDialog::check);
    connect(m_fields, &FieldTableEditor::edited, this, &NewProjectDialog::check);
    connect(m_tasks, &TaskFileFields::tasksChanged, this, &NewProjectDialog::check);
    connect(browse, &QPushButton::clicked, this, [this] {
        ui::chooseFolder(this, tr("Create the project in"), absolutePath(m_folder->text()),
                         [this](const QString &folder) { m_folder->setText(folder); });
    });
    check();
}

void NewProjectDialog::accept()
{
    if (const Result<> created = entered().and_then(std::bind_front(&Opener::createProject, &m_opener));
        !created)
        return m_notice->display(created.error());
    m_opener.openTarget().user().settings.setProjectsFolder(absolutePath(m_folder->text()));
    QDialog::accept();
}

void NewProjectDialog::reject()
{
    if (const Result<FieldTable> fields = m_fields->fields(); fields && fields->isEmpty())
        return QDialog::reject();
    ui::askToChoose(this, tr("Discard the new project"), tr("The fields that you entered will be lost."),
                    {{tr("Discard"), [this] { QDialog::reject(); }}});
}

Result<NewProject> NewProjectDialog::entered() const
{
    ES_ASSIGN_OR_RETURN(const FieldTable fields,
                        chosenTemplate().takesFields() ? m_fields->fields() : FieldTable());
    ES_ASSIGN_OR_RETURN(const TaskFileFields::Tasks tasks,
                        chosenTemplate().hasTasks ? m_tasks->tasks() : nullptr);
    return NewProject{m_name->text().trimmed(),
                      chosenTemplate().name,
                      m_folder->text(),
                      fields,
                      tasks,
                      chosenTemplate().hasSource ? m_source->text() : QString(),
                      m_folder->text()};
}

void NewProjectDialog::check()
{
    const Result<NewProject> project = entered();
    const Result<> checked = project.and_then(&NewProject::check);
    m_fields->setVisible(chosenTemplate().takesFields());
    m_tasks->setVisible(chosenTemplate().hasTasks);
    m_source->setVisible(chosenTemplate().hasSource);
    m_about->setText(
        !chosenTemplate().takesFields() || (project && project->fields.isEmpty())
            ? chosenTemplate().about
            : tr("The models and the client get these fields, and the rules are left for you to write."));
    m_create->setEnabled(checked.has_value());
    // A name that has not been typed yet is not shown as an error.
    const Result<> shown = m_name->text().isEmpty()
                               ? project.and_then([](const NewProject &each) { return each.fields.check(); })
                               : checked;
    m_notice->display(shown || shown.error().code == ErrorCode::Cancelled ? std::nullopt
                                                                          : std::optional(shown.error()));
}

} // namespace es
