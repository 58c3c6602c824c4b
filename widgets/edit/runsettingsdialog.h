#pragma once

#include "core/studio/workspace.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/variabletable.h"

#include <QDialog>

namespace es {

/// The user's own interpreter, variables and secrets for the open project. None of them enters its files.
class RunSettingsDialog : public QDialog
{
    Q_OBJECT

public:
    RunSettingsDialog(Workspace &workspace, QWidget *parent);

    void accept() override;

private:
    Workspace &m_workspace;
    const QString m_folder;
    QLineEdit *m_python;
    VariableTable *m_variables;
    VariableTable *m_secrets;
    Notice *m_notice;
};

} // namespace es
