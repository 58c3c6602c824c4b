#pragma once

#include "core/studio/workspace.h"
#include "widgets/controls/notice.h"

#include <QDialog>

namespace es {

/// Asks for a name and a place, and is accepted once the project has been written and opened.
class NewProjectDialog : public QDialog
{
    Q_OBJECT

public:
    NewProjectDialog(Workspace &workspace, QWidget *parent);

    void accept() override;

private:
    void browse();
    void check();

    Workspace &m_workspace;
    QLineEdit *m_name;
    QLineEdit *m_folder;
    Notice *m_notice;
    QPushButton *m_create;
};

} // namespace es
