#pragma once

#include "core/studio/target/opener.h"
#include "widgets/controls/notice.h"

#include <QDialog>

namespace es {

class FieldTableEditor;
class TaskFileFields;

/// Asks for a name, a place, a template and perhaps fields or tasks. It is accepted once the project is open.
class NewProjectDialog : public QDialog
{
    Q_OBJECT

public:
    NewProjectDialog(Opener &opener, QWidget *parent, const QString &templateTitle = {});

    void accept() override;
    void reject() override;

private:
    const ProjectTemplate &chosenTemplate() const { return projectTemplates()[m_template->currentIndex()]; }
    Result<NewProject> entered() const;
    void check();

    Opener &m_opener;
    QLineEdit *m_name;
    QLineEdit *m_folder;
    QComboBox *m_template;
    QLabel *m_about;
    FieldTableEditor *m_fields;
    TaskFileFields *m_tasks;
    QLineEdit *m_source;
    Notice *m_notice;
    QPushButton *m_create = nullptr;
};

} // namespace es
