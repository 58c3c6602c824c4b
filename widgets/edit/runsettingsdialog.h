#pragma once

#include "core/studio/target/opentarget.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/variabletable.h"

#include <QDialog>

class QListWidget;

namespace es {

/// The user's own interpreter, variables and secrets for the open project. None of them enters its files.
class RunSettingsDialog : public QDialog
{
    Q_OBJECT

public:
    RunSettingsDialog(OpenTarget &openTarget, QWidget *parent);

    void accept() override;

private:
    void listOwnKeys();
    /// Returns only the answers that the user has changed.
    SecretAnswers answers() const;

    OpenTarget &m_openTarget;
    const QString m_folder;
    QLineEdit *m_python;
    VariableTable *m_variables;
    VariableTable *m_secrets;
    QListWidget *m_ownKeys;
    Notice *m_notice;
};

} // namespace es
